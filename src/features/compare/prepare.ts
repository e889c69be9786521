import type { Session } from '../../calls/session.ts';
import { type Case, caseId, findOpenCases, type GoldenSet, openCases } from '../../cases/case.ts';
import { originOf, type PlannedComparison, type Rescale } from '../../core/plan.ts';
import { isSameRequest, type Source } from '../../core/source.ts';
import { InputError } from '../../errors.ts';
import { comparableCases, measurableCases, skippedCases, suggestSplit } from '../../project/load-variant.ts';
import { planInProject } from '../../project/plan.ts';
import { openProject, type Project, readSet, readSetIfAny, setForVerdict } from '../../project/project.ts';
import { withSession } from '../../project/session.ts';
import { guardVariant } from '../../project/variants.ts';
import { isVariant } from '../../sources/variant/variant.ts';
import { hasAssertions, taskOf } from '../../tasks/index.ts';
import { termKey } from '../../text/term.ts';
import { leastRepeatsToAdopt } from '../../verdict/advice.ts';
import { givesCases, setOf, tableFlags } from './cases.ts';
import type { AnyCompareOptions } from './options.ts';
import { checkQuestion, termsOf } from './question.ts';
import { isVariantName, loadSides } from './sides.ts';

/** A `compare` command, ready to make its first call. */
export interface CompareJob {
  project: Project;
  session: Session;
  /** The project's own set, if it has one. The cases may be others. */
  set: GoldenSet | undefined;
  /** It compares the project's own variants on its own set and checks, so its ledger records it. */
  goesInLedger: boolean;
  cases: Case[];
  skipped: string[];
  /** What is probably not meant in cases that were given. It is said before any call, and again with the verdict. */
  warnings: string[];
  /** One a candidate. */
  planned: PlannedComparison[];
}

/** Checks the options, loads the cases and the sides, and plans the comparison. */
export async function withCompareJob<Result>(
  options: AnyCompareOptions & { shard?: string },
  work: (job: CompareJob) => Promise<Result>,
): Promise<Result> {
  if (!Array.isArray(options.candidates) || options.candidates.length === 0)
    throw new InputError('Name at least one candidate to compare. "candidates" is a list.');
  const project = openProject(options);
  const given = givesCases(options.cases) ? options.cases : undefined;
  const probe = given ? undefined : (options.cases as string[] | undefined);
  const goesInLedger =
    !given &&
    Object.keys(options.scorers ?? {}).length === 0 &&
    [options.baseline, ...options.candidates].every((side) => isVariantName(project, side, options));
  checkTogether(options, Boolean(probe?.length), goesInLedger);

  const projectSet = given || !goesInLedger ? readSetIfAny(project) : readSet(project);
  if (!given && !projectSet)
    throw new InputError(
      'There are no cases. Name a table of inputs and right answers with --on, or give "cases".',
    );
  const { set, warnings } = given
    ? await setOf(given, options, project, projectSet)
    : { set: setForVerdict(project, projectSet as GoldenSet), warnings: [] };
  for (const warning of warnings) options.onWarning?.(warning);
  const probed = namedCases(set, probe);
  const targets = namedCases(set, options.targets)?.map(caseId);
  const { cases, rescale } = await casesToAsk(project, set, probed, goesInLedger, options);

  const sides = await loadSides({ project, set, cases, options });
  for (const side of given && projectSet ? sides.filter(isVariant) : [])
    await guardVariant(project, projectSet as GoldenSet, side.files);
  const recording = sides.find((side) => side.recorded);
  if ((targets || options.for) && recording) {
    throw new InputError(
      `${targets ? '--target' : '--for'} needs fresh replies, and "${recording.name}" holds recorded decisions.`,
    );
  }
  if (goesInLedger) suggestSplit(project, set, options);
  else if (options.for === 'cost') await requirePrices(sides);

  const [baseline, ...candidates] = (options.for === 'latency' ? sides.map(withAgeing) : sides) as [Source];
  const terms = { ...termsOf(options, cases), exchangeRate: options.exchangeRate, targets, rescale };
  const plan = (repeats?: number) =>
    planInProject(project, set, { baseline, candidates }, cases, {
      ...terms,
      question: probed ? 'probe' : terms.question,
      repeats,
    });
  let planned = await plan(options.repeats);
  // A batch cannot go round by round, and shards cannot see each other's replies.
  if ((options.batch || options.shard !== undefined) && planned.some(({ plan }) => !plan.fixed)) {
    planned = await plan(Math.max(...planned.map(({ plan }) => plan.repeats)));
  }

  const storesNothing =
    !goesInLedger && !sides.some(isVariant) && !cases.some((each) => taskOf(each).graderCalls?.(each));
  const forSession = {
    ...options,
    concurrency: concurrencyFor(sides, options),
    storesNothing,
    maxCalls: undefined,
  };
  return withSession(project, forSession, originOf(planned), (session) => {
    if (options.repeats !== undefined) for (const each of planned) warnOfTooFewRepeats(session, each);
    const skipped = probed ? [] : skippedCases(set, cases);
    return work({
      project,
      session,
      set: given ? projectSet : set,
      goesInLedger,
      cases,
      skipped,
      warnings,
      planned,
    });
  });
}

function checkTogether(options: AnyCompareOptions, isProbe: boolean, goesInLedger: boolean): void {
  const hasTargets = Boolean(options.targets?.length);
  checkQuestion(options);
  if (options.for && (options.require === 'not-worse' || hasTargets || isProbe))
    throw new InputError(
      '--for asks its own question, so it cannot go with --target, --cases or --require not-worse.',
    );
  if (isProbe && (hasTargets || options.require))
    throw new InputError(
      '--cases is a probe that decides nothing, so it cannot go with --target or --require.',
    );
  if (goesInLedger && options.margin !== undefined)
    throw new InputError(
      '--margin is for files of results and --on. In a project, set "margin" under "verdict" in mihenk.yaml.',
    );
  const [forTable] = tableFlags(options);
  if (forTable && typeof options.cases !== 'string')
    throw new InputError(`${forTable} is for the table that --on names.`);
}

/** Only a recorded comparison can wait for a review, so any other takes the cases that it can score. */
async function casesToAsk(
  project: Project,
  set: GoldenSet,
  probed: Case[] | undefined,
  goesInLedger: boolean,
  { scorers = {}, dir = '.', concurrency = project.settings.concurrency }: AnyCompareOptions,
): Promise<{ cases: Case[]; rescale?: Rescale }> {
  if (goesInLedger) return { cases: probed ?? comparableCases(set).cases };
  if (Object.keys(scorers).length === 0) return { cases: probed ?? measurableCases(set).cases };
  const { loadScorer } = await import('../../scorers/index.ts');
  const { withScorers } = await import('../../scorers/named.ts');
  const loaded = await Promise.all(
    Object.entries(scorers).map(([name, given]) => loadScorer(name, given, dir)),
  );
  return withScorers(probed ?? openCases(set), loaded, concurrency);
}

/** Without a price, every call would be made before the answer came that no saving can be shown. */
async function requirePrices(sides: Source[]): Promise<void> {
  for (const { name, files, modelRef } of sides.filter(isVariant)) {
    const { model } = files.settings;
    if (model === undefined || model.startsWith('openrouter:') || (await modelRef?.price())) continue;
    throw new InputError(
      `The price of ${name} is unknown, so --for cost can show no saving. Make it a variant with a "price", such as { input: 0.4, output: 1.6 }: see docs/reference/models.md.`,
    );
  }
}

/** Code in this process is timed one call at a time, since calls in flight together would be timed with each other. */
export function concurrencyFor(
  sides: Source[],
  options: Pick<AnyCompareOptions, 'for' | 'concurrency'>,
): number | undefined {
  const takesTurns = options.for === 'latency' && sides.some(({ modelRef }) => modelRef?.inProcess);
  return options.concurrency ?? (takesTurns ? 1 : undefined);
}

/** The cases for typed queries. A comma separates them, unless it is part of a case's own name. */
function namedCases(set: GoldenSet, typed: string[] | undefined): Case[] | undefined {
  if (!typed?.length) return undefined;
  const known = new Set(
    set.cases.flatMap((testCase) => [termKey(testCase.query), termKey(caseId(testCase))]),
  );
  const queries = typed.flatMap((text) => (known.has(termKey(text)) ? [text] : text.split(/\s*,\s*/)));
  const wanted = new Set(queries.flatMap((query) => findOpenCases(set, query)));
  for (const testCase of wanted) {
    if (!hasAssertions(testCase))
      throw new InputError(`"${caseId(testCase)}" has no labels, so nothing can be measured.`);
  }
  return set.cases.filter((testCase) => wanted.has(testCase));
}

function warnOfTooFewRepeats(session: Session, { plan, cases, main }: PlannedComparison): void {
  if (plan.question !== 'gain') return;
  const least = leastRepeatsToAdopt(
    plan,
    cases.map((testCase) => ({
      maxima: taskOf(testCase).maxima(testCase),
      identical: isSameRequest(testCase, main),
    })),
  );
  if (least === undefined || least <= plan.repeats) return;
  session.warn(
    `--repeats ${plan.repeats} is too low for "adopt", unless every measure improves: ruling out harm in one that does not takes at least ${least}.`,
  );
}

/** A pinned model's answers keep, but its speed does not. */
function withAgeing(source: Source): Source {
  return { ...source, pinned: false, withHints: (hints) => withAgeing(source.withHints?.(hints) ?? source) };
}
