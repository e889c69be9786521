import { InputError } from '../../errors.ts';
import { caseId, countAssertions, findOpenCases, hasAssertions } from '../../golden/cases.ts';
import type { Case, GoldenSet } from '../../golden/schema.ts';
import { openProject, readSet } from '../../project/project.ts';
import { termKey } from '../../text/term.ts';
import type { Variant } from '../../variants/variant.ts';
import { leastRepeatsToAdopt } from '../../verdict/plan.ts';
import { loadVariant, measurableCases, suggestSplit } from '../load-variant.ts';
import { sameOn } from '../sampler.ts';
import { type CallOptions, type Session, withSession } from '../session.ts';
import { type Contest, identityOf, planContests } from './contest.ts';

export interface CompareManyOptions extends CallOptions {
  baseline: string;
  candidates: string[];
  /** Fixes the repeats. Default: as few as the stopping rule allows. */
  repeats?: number;
  /** The cases that the change is meant to fix. */
  targets?: string[];
  /** Probes only these cases. A probe never says `adopt`. */
  cases?: string[];
  /** `no-harm` asks whether the change broke anything, in place of whether it is better. */
  require?: 'adopt' | 'no-harm';
}

export interface CompareOptions extends Omit<CompareManyOptions, 'candidates'> {
  candidate: string;
}

export interface Setup {
  session: Session;
  set: GoldenSet;
  cases: Case[];
  skipped: string[];
  contests: Contest[];
}

/** Checks the options, loads the variants and plans the comparison. */
export async function withContests<Result>(
  options: CompareManyOptions & { shard?: string },
  work: (setup: Setup) => Promise<Result>,
): Promise<Result> {
  if (options.candidates.length === 0) throw new InputError('Name at least one candidate to compare.');
  if (options.require && !['adopt', 'no-harm'].includes(options.require)) {
    throw new InputError(`--require takes adopt or no-harm, not "${options.require}".`);
  }
  const project = openProject(options);
  const set = readSet(project);
  const probed = named(set, options.cases);
  const targets = named(set, options.targets)?.map(caseId);
  if (probed && (targets || options.require)) {
    throw new InputError(
      '--cases is a probe that decides nothing, so it cannot go with --target or --require.',
    );
  }
  const baseline = await loadVariant(project, set, options.baseline, options);
  const candidates: Variant[] = [];
  for (const name of new Set(options.candidates))
    candidates.push(await loadVariant(project, set, name, options));
  const recorded = [baseline, ...candidates].find(({ kind }) => kind === 'recorded');
  if (targets && recorded) {
    throw new InputError(`--target needs fresh replies, and "${recorded.name}" holds recorded decisions.`);
  }

  suggestSplit(project, set, options);
  const { cases, skipped } = probed ? { cases: probed, skipped: [] } : measurableCases(set);
  const plan = (repeats?: number) =>
    planContests(baseline, candidates, cases, {
      question: probed ? 'probe' : options.require === 'no-harm' ? 'no-harm' : 'gain',
      rule: project.settings.verdict,
      repeats,
      targets,
    });
  let contests = plan(options.repeats);
  // A batch cannot go round by round, and shards cannot see each other's replies.
  if ((options.batch || options.shard !== undefined) && contests.some((contest) => !contest.plan.fixed)) {
    contests = plan(Math.max(...contests.map((contest) => contest.plan.repeats)));
  }
  return withSession(project, options, (session) => {
    session.origin = identityOf(contests);
    if (options.repeats !== undefined) for (const contest of contests) warnOfTooFewRepeats(session, contest);
    return work({ session, set, cases, skipped, contests });
  });
}

/** The cases for typed queries. A comma separates them, unless it is part of a case's own name. */
function named(set: GoldenSet, typed: string[] | undefined): Case[] | undefined {
  if (!typed?.length) return undefined;
  const known = new Set(set.cases.flatMap((found) => [termKey(found.query), termKey(caseId(found))]));
  const queries = typed.flatMap((text) => (known.has(termKey(text)) ? [text] : text.split(/\s*,\s*/)));
  const wanted = new Set(queries.flatMap((query) => findOpenCases(set, query)));
  for (const found of wanted) {
    if (!hasAssertions(found))
      throw new InputError(`"${caseId(found)}" has no labels, so nothing can be measured.`);
  }
  return set.cases.filter((found) => wanted.has(found));
}

function warnOfTooFewRepeats(session: Session, { plan, cases, main }: Contest): void {
  if (plan.question !== 'gain') return;
  const least = leastRepeatsToAdopt(
    plan,
    cases.map((found) => {
      const { accept, reject } = countAssertions(found);
      return {
        assertions: { falseAccepts: reject, misses: accept },
        identical: sameOn(found, main.baseline, main.candidate),
      };
    }),
  );
  if (least === undefined || least <= plan.repeats) return;
  session.warn(
    `--repeats ${plan.repeats} is too low for "adopt": ruling out harm on these cases takes at least ${least}.`,
  );
}
