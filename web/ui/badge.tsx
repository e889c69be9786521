import type { Tone } from '../../src/report/document.ts';
import { VERDICT_BADGES } from '../../src/report/verdict/badge.ts';
import { Icon, type IconName } from './icon.tsx';

const ICONS: Record<Tone, IconName> = { good: 'check', bad: 'cross', warning: 'swap', quiet: 'level' };

export function Badge({ badge, tone }: { badge: string; tone: Tone }) {
  // "Not shown" is no warning: the default, no change, simply stands.
  const shown = badge === VERDICT_BADGES['not-shown'].badge ? 'quiet' : tone;
  return (
    <span className={`badge ${shown}`}>
      <Icon name={ICONS[shown]} />
      {badge}
    </span>
  );
}
