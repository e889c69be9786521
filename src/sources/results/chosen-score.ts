import { InputError } from '../../errors.ts';
import { headerKey } from '../../tables/columns.ts';
import type { ScoreScale } from '../../tasks/scored/scale.ts';
import { scaleOf } from '../../tasks/scored/scale.ts';
import { clip, examples } from '../../text/phrases.ts';
import type { Side } from './pairing.ts';

export interface ChosenScore {
  /** Its `label` is its name in the files. */
  scale: ScoreScale;
  /** The scores that could have been chosen in its place. */
  others: string[];
}

/** The chosen score, or else the first that every side has. */
export function chooseScore(
  sides: Side[],
  { score: chosen, lowerIsBetter }: { score?: string; lowerIsBetter?: boolean },
): ChosenScore {
  const namesOf = ({ results }: Side) => [
    ...new Set(results.flatMap(({ scores, failed }) => (failed ? [] : Object.keys(scores)))),
  ];
  const unscored = sides.find((side) => namesOf(side).length === 0);
  if (unscored) {
    const why = unscored.results.find(({ failed }) => failed)?.failed;
    throw new InputError(
      `${unscored.name} has no scores. ${why ? `Every call failed, as with: ${clip(why, 200)}` : 'Its run had no scorer, or none that gives a number.'}`,
    );
  }
  const all = sides.map(namesOf);
  const shared = (all[0] ?? []).filter((name) => all.every((names) => names.includes(name)));
  const name =
    chosen === undefined ? shared[0] : shared.find((each) => headerKey(each) === headerKey(chosen));
  if (name === undefined) {
    const lists = sides.map((side, at) => `${side.name} has ${examples(all[at] ?? [], 12)}`);
    throw new InputError(
      `${chosen === undefined ? 'The files share no score' : `There is no score "${chosen}" in every file`}: ${lists.join(', and ')}.`,
    );
  }
  const isLoss = lowerIsBetter ?? sides.some(({ losses }) => losses?.includes(name.replace(/,.*/, '')));
  const scores = sides.map(({ results }) => results.flatMap((result) => result.scores[name] ?? []));
  return {
    scale: scaleOf({ name: 'score', label: name, isLoss }, scores),
    others: chosen === undefined ? shared.slice(1) : [],
  };
}
