import type { Label } from '../../src/cases/case.ts';
import { Icon } from './icon.tsx';

export function LabelMark({ label }: { label: Label | undefined }) {
  return (
    <span className={`mark ${label ?? 'unlabelled'}`}>
      <Icon name={label === 'accept' ? 'check' : label === 'reject' ? 'cross' : 'circle'} />
      {label ?? 'no label'}
    </span>
  );
}
