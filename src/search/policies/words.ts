import { type Document, sentences } from '../../report/document.ts';
import { count, examples } from '../../text/phrases.ts';
import type { PoliciesResult } from './write-policies.ts';

export function describePolicies({
  files,
  policies,
  changed,
  without,
  withheld,
  used,
}: PoliciesResult): Document {
  return [
    { type: 'heading', text: `Wrote ${count(policies, 'policy', 'policies')} to ${files.join(', ')}` },
    ...sentences([
      changed.length > 0 ? `Changed: ${examples(changed, 5)}.` : 'Nothing changed.',
      withheld > 0 && `Left out: ${count(withheld, 'holdout or seen case')}.`,
      without.length > 0 &&
        `No policy for ${examples(without)}: no group or word tells the accepted products from the rejected, ` +
          'or a holdout or seen case has the same term.',
      !used &&
        'No variant uses it yet. Give one "policies: policies.json", and put {{ policy }} in its prompt.',
    ]),
    { type: 'next', command: 'mihenk check' },
  ];
}
