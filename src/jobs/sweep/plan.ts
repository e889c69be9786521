import { InputError } from '../../errors.ts';
import type { Case } from '../../golden/schema.ts';
import { LIMITS } from '../../limits.ts';
import { openProject, readSet } from '../../project/project.ts';
import { SWEPT, type SweepSettings, type Swept } from '../../sweep/record.ts';
import { digest } from '../../text/digest.ts';
import { variantSettings } from '../../variants/settings.ts';
import type { AskingVariant, Variant } from '../../variants/variant.ts';
import { loadVariant, measurableCases, suggestSplit, variantFrom } from '../load-variant.ts';
import type { Order } from '../measure.ts';
import { chosenRepeats, DEFAULT_REPEATS } from '../run.ts';
import { createSampler } from '../sampler.ts';
import { type CallOptions, type Session, withSession } from '../session.ts';

/** Each list holds the values to try. Several lists make a grid. */
export interface SweepOptions extends CallOptions, Partial<Record<Swept, number[]>> {
  variant: string;
  /** Default 3. */
  repeats?: number;
}

interface SweepPlan {
  base: AskingVariant;
  grid: SweepSettings[];
  cases: Case[];
  skipped: string[];
  /** One a row. */
  orders: Order[];
}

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

  const orders: Order[] = [];
  for (const settings of grid) {
    const files = { ...base.files, settings: { ...base.files.settings, ...settings } };
    const variant = await variantFrom(project, set, files, options.models?.[base.name]);
    // One responder for all rows, so that the model is loaded once.
    const name = `${base.name} at ${Object.entries(settings).flat().join(' ')}`;
    const row = { ...variant, name, responder: base.responder };
    orders.push({ sampler: createSampler(row, true, true), cases, repeats });
  }

  return withSession(project, options, (session) => {
    session.origin = digest(['sweep', base.fingerprint, grid]);
    return work(session, { base, grid, cases, skipped, orders });
  });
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
function requireEffect(
  variant: Variant,
  options: SweepOptions,
  cases: Case[],
): asserts variant is AskingVariant {
  const refuse = (why: string) => new InputError(`This sweep cannot take effect: ${why}. Nothing was spent.`);
  if (variant.kind === 'recorded') throw refuse(`"${variant.name}" holds recorded decisions`);
  if (options.chunkSize?.length && cases.every(({ kind }) => kind === 'answer')) {
    throw refuse('answer cases have no candidates to split into chunks');
  }
}
