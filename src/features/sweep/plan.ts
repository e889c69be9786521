import type { Session } from '../../calls/session.ts';
import type { Case } from '../../cases/case.ts';
import type { PlannedComparison } from '../../core/plan.ts';
import { chosenRepeats } from '../../core/plan.ts';
import { InputError } from '../../errors.ts';
import { LIMITS } from '../../limits.ts';
import { loadVariant, measurableCases, suggestSplit, variantFrom } from '../../project/load-variant.ts';
import { openProject, type Project, readSet } from '../../project/project.ts';
import { type CallOptions, withSession } from '../../project/session.ts';
import { variantSettings } from '../../sources/variant/settings.ts';
import type { Variant } from '../../sources/variant/variant.ts';
import { taskOf } from '../../tasks/index.ts';
import { digest } from '../../text/digest.ts';
import type { Plan } from '../../verdict/plan.ts';
import { DEFAULT_REPEATS } from '../run/run.ts';
import { SWEPT, type SweepSettings, type Swept } from './record.ts';

/** Each list holds the values to try. Several lists make a grid. */
export interface SweepOptions extends CallOptions, Partial<Record<Swept, number[]>> {
  variant: string;
  /** Default 3. */
  repeats?: number;
}

interface SweepPlan {
  project: Project;
  base: Variant;
  grid: SweepSettings[];
  cases: Case[];
  skipped: string[];
  /** Each row against the first. The advice comes later, so the loop judges nothing. */
  planned: PlannedComparison[];
}

const NO_QUESTION = {
  question: 'none',
  margin: 0,
  fixed: true,
  deterministic: false,
} as const;

/** Checks the options, loads the variant and makes one of it for each row. */
export async function withSweep<Result>(
  options: SweepOptions,
  work: (session: Session, plan: SweepPlan) => Promise<Result>,
): Promise<Result> {
  const grid = gridOf(options);
  const project = openProject(options);
  const set = readSet(project);
  const base = await loadVariant(project, set, options.variant, options);
  suggestSplit(project, set, options);
  const { cases, skipped } = measurableCases(set);
  requireEffect(base, options, cases);
  const repeats = chosenRepeats([base], options.repeats) ?? DEFAULT_REPEATS;

  const rows: Variant[] = [];
  for (const settings of grid) {
    const name = `${base.name} at ${Object.entries(settings).flat().join(' ')}`;
    const files = { ...base.files, settings: { stream: true, ...base.files.settings, ...settings } };
    // One modelRef for all rows, so that the model is loaded once.
    rows.push(await variantFrom(project, set, { ...files, name }, base.modelRef));
  }
  const plan: Plan = { ...NO_QUESTION, repeats, candidates: rows.length };
  const planned = rows.map((candidate) => ({
    cases,
    plan,
    main: { baseline: rows[0] as Variant, candidate },
  }));
  return withSession(project, options, digest(['sweep', base.fingerprint, grid]), (session) =>
    work(session, { project, base, grid, cases, skipped, planned }),
  );
}

function gridOf(options: SweepOptions): SweepSettings[] {
  const swept = SWEPT.filter((setting) => options[setting]?.length);
  if (swept.length === 0) {
    throw new InputError(
      'Name what to sweep: --temperature, --max-tokens or --chunk-size, each with a list.',
    );
  }
  let grid: SweepSettings[] = [{}];
  for (const setting of swept) {
    const values = [...new Set(options[setting])];
    for (const value of values) {
      const problem = variantSettings.shape[setting].safeParse(value).error?.issues[0]?.message;
      if (problem) throw new InputError(`${value} cannot be a ${setting}. ${problem}.`);
    }
    grid = grid.flatMap((row) => values.map((value) => ({ ...row, [setting]: value })));
    if (grid.length > LIMITS.sweepRows) throw new InputError(`A sweep has at most ${LIMITS.sweepRows} rows.`);
  }
  return grid;
}

/** Whether the model itself takes a setting is checked with its first request, still before any call. */
function requireEffect(variant: Variant, options: SweepOptions, cases: Case[]): void {
  const refuse = (why: string) => new InputError(`This sweep cannot take effect: ${why}. Nothing was spent.`);
  if (variant.recorded) throw refuse(`"${variant.name}" holds recorded decisions`);
  if (options.chunkSize?.length && !cases.some((testCase) => taskOf(testCase).items)) {
    throw refuse('answer cases have no candidates to split into chunks');
  }
}
