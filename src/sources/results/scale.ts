import { InputError } from '../../errors.ts';
import { headerKey } from '../../tables/columns.ts';
import type { ScoreScale } from '../../tasks/scored/task.ts';
import { clip, examples } from '../../text/phrases.ts';
import type { Side } from './pairing.ts';

const USUAL_TOPS = [1, 5, 10, 100];

/** The chosen score, or else the first that every side has. */
export function scaleOf(
  sides: Side[],
  { score: chosen, lowerIsBetter }: { score?: string; lowerIsBetter?: boolean },
): ScoreScale {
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
  const values = sides.map(({ results }) =>
    Float64Array.from(results.flatMap(({ scores }) => scores[name] ?? [])).sort(),
  );
  const ends = (some: Float64Array[], trim: number) => {
    const at = (share: number) => some.map((own) => own[Math.floor(share * (own.length - 1))] ?? 0);
    const top = Math.max(...at(1 - trim));
    return [Math.min(0, ...at(trim)), USUAL_TOPS.find((usual) => usual >= top) ?? top] as const;
  };
  const [[low, high], [least, most]] = [ends(values, 0), ends(values.slice(0, 1), 0.05)];
  return {
    name,
    low,
    high,
    used: (most - least) / (high - low),
    isLoss: lowerIsBetter ?? sides.some(({ losses }) => losses?.includes(name.replace(/,.*/, ''))),
    others: chosen === undefined ? shared.slice(1) : [],
  };
}
