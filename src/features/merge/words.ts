import type { Block, Document } from '../../report/document.ts';
import { describeTotals } from '../../report/set-totals.ts';
import { clip, examples } from '../../text/phrases.ts';
import type { MergeResult } from './merge.ts';
export function describeSetMerge(result: MergeResult): Document {
  const { files, disagreements, leftHoldout } = result;
  const left =
    leftHoldout.length > 0
      ? ` ${examples(leftHoldout)} left the holdout, since the other branch had the same or a like case in the open.`
      : '';
  const rows = disagreements.map((each) =>
    [each.case, each.on, each.ours, each.theirs].map((text) => clip(text, 50)),
  );
  return [
    { type: 'heading', text: `Merged and staged ${files.join(', ')}` },
    { type: 'text', text: `The set has ${describeTotals(result)}.${left}` },
    ...(rows.length > 0
      ? [
          {
            type: 'table',
            align: 'llll',
            head: ['decided by --prefer', '', 'ours', 'theirs'],
            rows,
          } satisfies Block,
        ]
      : []),
    { type: 'next', command: 'git commit', why: 'or git rebase --continue' },
  ];
}
