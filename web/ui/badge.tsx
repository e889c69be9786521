import type { Tone } from '../../src/report/document.ts';
import { badgeOf, VERDICT_LOOKS } from '../../src/report/measure/verdict-words.ts';
import type { Assessment } from '../../src/verdict/assess.ts';
import { Icon, type IconName } from './icon.tsx';

const ICONS: Record<Tone, IconName> = { good: 'check', bad: 'cross', warning: 'swap', quiet: 'level' };

export function Badge({ outcome }: { outcome: Pick<Assessment, 'verdict' | 'noHarm' | 'holdout'> }) {
  const { badge, tone } = badgeOf(outcome);
  // "Not shown" is no warning: the default, no change, simply stands.
  const shown = badge === VERDICT_LOOKS['not-shown'].badge ? 'quiet' : tone;
  return (
    <span className={`badge ${shown}`}>
      <Icon name={ICONS[shown]} />
      {badge}
    </span>
  );
}
