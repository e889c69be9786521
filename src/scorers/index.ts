import { InputError } from '../errors.ts';
import { moduleScorer } from './module.ts';
import type { NamedScorer } from './named.ts';
import type { AnyScorer, Scorer, ScorerKind } from './scorer.ts';

/** Every kind of scorer but plain functions. A new one is a file and a line here. */
const SCORER_KINDS = [moduleScorer];

type GivenFor<Kind> = Kind extends ScorerKind<infer Given> ? Given : never;

/** A function or one of those kinds. Higher scores are better, unless it says otherwise. */
export type GivenScorer<Input, Output, Expected> =
  | Scorer<Input, Output, Expected>
  | (({ score: Scorer<Input, Output, Expected> } | GivenFor<(typeof SCORER_KINDS)[number]>) & {
      lowerIsBetter?: boolean;
    });

export async function loadScorer(name: string, given: unknown, dir: string): Promise<NamedScorer> {
  const settings = Object(typeof given === 'function' ? { score: given } : given);
  const kinds: ScorerKind<object>[] = SCORER_KINDS;
  const score: AnyScorer | undefined =
    typeof settings.score === 'function'
      ? settings.score
      : await kinds.find((kind) => kind.matches(settings))?.load(settings, { dir });
  if (!score)
    throw new InputError(
      `The scorer "${name}" is of no known kind. Give a function, such as ({ output }) => output.length < 80, or see docs/reference/library.md.`,
    );
  return { name, label: name, isLoss: settings.lowerIsBetter === true, score: (reply) => score(reply) };
}
