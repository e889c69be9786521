import type { Document } from '../../report/document.ts';
import { sentences } from '../../report/document.ts';
import { count, examples, grouped } from '../../text/phrases.ts';
import type { SplitResult } from './split.ts';
export function describeSplit(result: SplitResult): Document {
  const { train, seen, holdout, wanted, placed, keptInTrain, straddling, policiesFiles } = result;
  const sides = `${grouped(train)} train, ${seen > 0 ? `${grouped(seen)} seen, ` : ''}${grouped(holdout)} holdout`;
  const kept = (why: string, cases: string[]) =>
    cases.length > 0 && `Kept in train, ${why}: ${examples(cases)}.`;
  const warnings = [
    holdout < wanted &&
      `The holdout is ${count(wanted - holdout, 'case')} short. Add new terms and split again.`,
    ...straddling
      .slice(0, 5)
      .map((terms) => `Near-duplicates stand on both sides: ${examples(terms)}. Burn the held-out one.`),
  ];
  return [
    { type: 'heading', text: `Split: ${sides}` },
    ...sentences([
      placed.train + placed.holdout > 0
        ? `Placed for good: ${grouped(placed.train)} in train and ${grouped(placed.holdout)} in the holdout.`
        : 'No case was waiting for a side, and a side never changes.',
      kept('already run', keptInTrain.run),
      kept('named in a prompt', keptInTrain.named),
      kept('with a near-duplicate', keptInTrain.nearDuplicate),
      ...policiesFiles.map((file) => `The holdout's terms were taken out of ${file}.`),
    ]),
    ...sentences(warnings, 'warning'),
    { type: 'next', command: result.hasProducts ? 'mihenk policies' : 'mihenk compare BASELINE CANDIDATE' },
  ];
}
