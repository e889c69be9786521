import type { Session } from '../../calls/session.ts';
import { type Case, findOpenCases, type GoldenSet } from '../../cases/case.ts';
import type { Order } from '../../core/orders.ts';
import { chosenRepeats } from '../../core/plan.ts';
import { InputError } from '../../errors.ts';
import { loadVariant, measurableCases } from '../../project/load-variant.ts';
import { openProject, type Project, readSet } from '../../project/project.ts';
import { type CallOptions, withSession } from '../../project/session.ts';
import { storedReplies, storedShare } from '../../project/stored-replies.ts';
import type { Variant } from '../../sources/variant/variant.ts';
import { sum } from '../../stats/descriptive.ts';
import { hasAssertions } from '../../tasks/index.ts';
import { digest } from '../../text/digest.ts';
import { DEFAULT_REPEATS } from '../run/run.ts';

/** One case is cheap, and five repeats tell steady errors from flaky ones better than three. */
const ONE_CASE_REPEATS = 5;

/** `as-shipped` is with the variant's hints in, if it has any; `general-rules` leaves them out. */
export type HintUse = 'as-shipped' | 'general-rules';

export interface ExplainOptions extends CallOptions {
  variant: string;
  /** One train or seen case. Default: all of them. */
  query?: string;
  /** Another variant, to show the difference from. */
  against?: string;
  /** Adds the exact prompts and raw replies of the named case. */
  raw?: boolean;
  /** Default: as many as are stored; with none, 3, or 5 for one case. */
  repeats?: number;
  /** Default: whichever has more replies stored. */
  measured?: HintUse;
}

interface Planned {
  project: Project;
  session: Session;
  /** The variant's, then the other's if there is one. */
  orders: [Order<Variant>, ...Order<Variant>[]];
  measured: HintUse;
}

/** Loads the variants, and chooses the replies to explain so that stored ones serve where they can. */
export async function withExplanation<Result>(
  options: ExplainOptions,
  work: (planned: Planned) => Promise<Result>,
): Promise<Result> {
  const project = openProject(options);
  const set = readSet(project);
  const cases = options.query === undefined ? measurableCases(set).cases : namedCases(set, options.query);
  const variants: Variant[] = [];
  for (const name of [options.variant, options.against]) {
    if (name !== undefined) variants.push(await loadVariant(project, set, name, options));
  }
  const chosen = chosenRepeats(variants, options.repeats);

  const origin = digest(['explain', variants.map(({ fingerprint }) => fingerprint), options.query]);
  return withSession(project, options, origin, (session) => {
    const ways = {
      'as-shipped': variants,
      'general-rules': variants.map((variant) => variant.withHints(undefined)),
    };
    const hasHints = variants.some(({ hints }) => hints);
    const measured = hasHints ? (options.measured ?? betterStored(session, ways, cases)) : 'as-shipped';
    const usual = options.query === undefined ? DEFAULT_REPEATS : ONE_CASE_REPEATS;
    const repeats = chosen ?? storedRepeats(session, ways[measured], cases) ?? usual;
    const orders = ways[measured].map((source) => ({ source, cases, repeats })) as Planned['orders'];
    return work({ project, session, orders, measured });
  });
}

function namedCases(set: GoldenSet, query: string): Case[] {
  const cases = findOpenCases(set, query).filter(hasAssertions);
  if (cases.length === 0) throw new InputError(`"${query}" has no labels, so nothing about it can be wrong.`);
  return cases;
}

function betterStored({ replies }: Session, ways: Record<HintUse, Variant[]>, cases: Case[]): HintUse {
  const share = (way: HintUse) => sum(ways[way].map((variant) => storedShare(replies, variant, cases)));
  const lead = share('general-rules') - share('as-shipped');
  // Two variants that are stored both ways were compared on general rules, which is what needs explaining.
  const compared =
    ways['as-shipped'].length > 1 &&
    share('general-rules') > 0 &&
    cases.some(({ standing }) => standing === 'train');
  return lead > 0 || (lead === 0 && compared) ? 'general-rules' : 'as-shipped';
}

/** The repeats that every case with any stored reply has, unless only a few cases have one. */
function storedRepeats({ replies }: Session, variants: Variant[], cases: Case[]): number | undefined {
  const depths = variants
    .flatMap((variant) => storedReplies(replies, variant, cases).map((row) => row.length))
    .filter(Boolean);
  return 2 * depths.length >= cases.length ? depths.reduce((a, b) => Math.min(a, b)) : undefined;
}
