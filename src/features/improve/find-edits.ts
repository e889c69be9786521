import type { Session } from '../../calls/session.ts';
import type { Case, GoldenSet } from '../../cases/case.ts';
import type { Order } from '../../core/orders.ts';
import { planComparisons } from '../../core/plan.ts';
import { getRepeats, repliesOf } from '../../core/repeats.ts';
import { decidedOf } from '../../core/summary.ts';
import { InputError } from '../../errors.ts';
import { casesNamed, guardHoldout } from '../../project/guard.ts';
import { readLedger } from '../../project/ledger.ts';
import { withSettings } from '../../project/plan.ts';
import type { Project } from '../../project/project.ts';
import { prepareOpenRun } from '../../project/session.ts';
import { readExamples } from '../../sources/variant/examples.ts';
import type { VariantFiles } from '../../sources/variant/files.ts';
import type { Variant } from '../../sources/variant/variant.ts';
import { passes } from '../../tasks/index.ts';
import { count } from '../../text/phrases.ts';
import { withoutThinking } from '../../text/reply-text.ts';
import { wordsOf } from '../../text/term.ts';
import type { Plan } from '../../verdict/plan.ts';
import { dropsFrom, edited, type PromptEdit, templateOf } from './edits.ts';
import { examplesFrom } from './examples.ts';
import { proposalOrder, rulesIn } from './proposer.ts';
import { type Heat, race } from './race.ts';
import { rulesFor } from './rules.ts';

const MOST_ROUNDS = 3;
export const MOST_RACED = 64;
const DROPS_A_ROUND = 5;

export interface Search {
  project: Project;
  set: GoldenSet;
  session: Session;
  baseline: Variant;
  proposer?: Variant;
  /** The cases that may be read, in a random order. Nothing here knows of any other. */
  cases: Case[];
  /** Whether these calls can be afforded. */
  affords(orders: Order[]): boolean;
  /** About how many replies the search can afford. */
  replies: number;
  variantOf(files: VariantFiles): Promise<Variant>;
  onStep?(text: string): void;
}

/** An edit that was raced. Its figures flatter it, since it was chosen on the same cases. */
export type Tried = Pick<PromptEdit, 'kind' | 'name'> & Heat & { round: number; won: boolean };

/** Proposes and races edits, a round at a time. Each round's winner is what the next builds on. */
export async function searchEdits(
  search: Search,
): Promise<{ edits: PromptEdit[]; tried: Tried[]; changed: VariantFiles; wasCutShort: boolean }> {
  const { project, set, session, baseline, proposer, cases, affords } = search;
  const { files } = baseline;
  const waived = readLedger(project.ledgerPath, 'waive').map(({ text }) => text);
  const isAllowed = (text: string) =>
    guardHoldout({ set, waived, hintFiles: [], texts: [{ file: '', text, template: false }] }).then(
      () => true,
      (error) => (error instanceof InputError ? false : Promise.reject(error)),
    );
  const own = files.examples ? await readExamples(files.examples) : [];
  let wasCutShort = false;
  const run = async (orders: Order[]) => {
    if (!affords(orders)) {
      wasCutShort = true;
      return undefined;
    }
    await prepareOpenRun(
      project,
      session,
      orders,
      orders[0]?.source === proposer ? [] : (orders[0]?.cases ?? []),
    );
    return getRepeats(session, orders);
  };
  const measure = (variants: Variant[], some: Case[]) =>
    run(variants.map((source) => ({ source, cases: some, repeats: 1 })));
  // Policies hold their cases' answers, so the race goes without them, as the search for a gain does.
  const bare = async (edits: PromptEdit[]) => {
    const changed = edited(files, edits, own);
    return changed && (await search.variantOf(changed)).withHints(undefined);
  };

  const unused = cases.filter(({ query }) => !own.some((example) => example.query === query));
  let examples = await examplesFrom(unused, files, isAllowed);
  const spare = new Set([...examples.used].map((testCase) => testCase.cluster ?? testCase));
  let raced = unused
    .filter((testCase) => !spare.has(testCase.cluster ?? testCase))
    // The leader's own replies may take a third of the search.
    .slice(0, Math.min(MOST_RACED, search.replies / 3));
  let leader = baseline.withHints(undefined);
  const terms = withSettings(project, { question: 'gain', repeats: 1 });
  const [plan] = planComparisons(leader, [leader], raced, terms).map((each) => each.plan);

  const edits: PromptEdit[] = [];
  const tried: Tried[] = [];
  for (let round = 1; round <= MOST_ROUNDS; round++) {
    const [rows] = (await measure([leader], raced)) ?? [];
    if (!rows) break;
    const known = new Map(raced.map((testCase, at) => [testCase, rows[at] ?? []]));
    const decided = decidedOf(raced, rows);
    if (decided.every((each) => each.decisions.every((decision) => passes(each.case, decision)))) break;
    if (round === 1 && examples.edits.length === 0) {
      const replies = repliesOf(session, rows);
      const passed = decided.flatMap(({ case: testCase, decisions: [first] }, at) =>
        first && passes(testCase, first) ? [[testCase, replies[at]?.[0]?.[0]?.text ?? ''] as const] : [],
      );
      examples = await examplesFrom(raced, files, isAllowed, new Map(passed));
      for (const testCase of examples.used) known.delete(testCase);
      raced = [...known.keys()];
    }

    const request = proposer && (await proposalOrder(proposer, leader.files, decided, round));
    const [proposal] = (request && (await run([request]))) || [];
    const [reply] = proposal ? repliesOf(session, proposal).flat(2) : [];
    if (reply && reply.status !== 'complete')
      session.warn(
        `The proposer's reply was ${reply.status}${reply.stopReason ? ` (${reply.stopReason})` : ''}, so it gave no rules.`,
      );
    const written = await generalOnes(
      reply?.status === 'complete' ? rulesIn(withoutThinking(reply.text)) : [],
      { ...set, cases },
    );
    // An edit that gained, and lost to a better one, may add to it.
    const isNew = (edit: PromptEdit) =>
      !tried.some(({ name, won, harms, gain }) => name === edit.name && (won || harms || gain <= 0));
    const proposed = [
      ...written,
      ...(edits.some(({ kind }) => kind === 'add-examples') ? [] : examples.edits),
      ...(await rulesFor(
        decided,
        cases,
        project.settings.facets,
        async (word) => !leader.files[templateOf(files)]?.text.includes(`"${word}"`) && isAllowed(word),
      )),
      ...dropsFrom(files).filter(isNew).slice(0, DROPS_A_ROUND),
    ].filter(isNew);

    const entrants = new Map<Variant, PromptEdit>();
    for (const edit of proposed) {
      const variant =
        (edit.kind !== 'add-rule' || (await isAllowed(edit.rules.join('\n')))) &&
        (await bare([...edits, edit]));
      if (
        variant &&
        ![leader, ...entrants.keys()].some(({ fingerprint }) => fingerprint === variant.fingerprint)
      )
        entrants.set(variant, edit);
    }
    if (entrants.size === 0) break;
    search.onStep?.(
      `Round ${round}: racing ${count(entrants.size, 'edit')} on up to ${count(raced.length, 'case')}.`,
    );
    const { heats, winner } = await race(plan as Plan, known, [...entrants.keys()], measure);
    for (const [variant, heat] of heats) {
      const { kind, name } = entrants.get(variant) as PromptEdit;
      tried.push({ kind, name, round, ...heat, won: variant === winner });
    }
    if (!winner) break;
    edits.push(entrants.get(winner) as PromptEdit);
    leader = winner;
  }
  return { edits, tried, changed: leader.files, wasCutShort };
}

/** A rule that quotes an input has learnt it by heart. A short query may be an ordinary word. */
async function generalOnes(edits: PromptEdit[], set: GoldenSet): Promise<PromptEdit[]> {
  const general: PromptEdit[] = [];
  for (const edit of edits) {
    const named = await casesNamed(set, [
      { file: '', text: edit.kind === 'add-rule' ? edit.rules.join('\n') : '', template: false },
    ]);
    if (![...named].some(({ query }) => wordsOf(query).length > 3)) general.push(edit);
  }
  return general;
}
