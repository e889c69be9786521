import type { Case } from '../../cases/case.ts';
import type { ComparisonInContext, Judged } from '../../core/comparison.ts';
import type { Concluded } from '../../core/overall.ts';
import type { RepeatPair } from '../../core/pairs.ts';
import { pairedOnly } from '../../verdict/missing.ts';
import { currentPairs, type Stage } from '../../verdict/pairs.ts';
import type { Reason } from '../../verdict/verdict.ts';
import type { Block } from '../document.ts';
import { type CaseRow, caseRows, type MissingCase, missingCases } from './cases.ts';
import { overallWords } from './overall.ts';
import { describeRanking } from './ranking.ts';
import { type Recorded, type VerdictView, verdictView } from './view.ts';

const HARMED_STAGES: Partial<Record<Reason, { stage: Stage; words: string }>> = {
  'harm-as-shipped': { stage: 'shipped', words: 'with the policies in' },
  'harm-without-policies': { stage: 'general', words: 'without the policies' },
};

/** A verdict with its cases, as the page and the reports show it. */
export interface VerdictWithCases extends VerdictView {
  at: string;
  /** Set where it answers for several candidates: that answer, which goes before its own `decision`. */
  overall?: string;
  /** The worst regression first, then the largest gain, then the rest by their errors. */
  cases: CaseRow[];
  /** Set when the cases are as a last check measured them, because the harm showed there. */
  casesFrom?: string;
  missing: MissingCase[];
  /** All the variants of its command in order, when there were several candidates. */
  ranking: Block[];
}

/** That view, with what it takes to show any of its cases in full. */
export interface OpenedVerdict {
  view: VerdictWithCases;
  cases: Map<string, Case>;
  pairs: Map<string, RepeatPair>;
}

/** One candidate of a command. `past` is for one that is read from the ledger. */
export function openVerdict(
  concluded: Concluded,
  index = concluded.overall.lead,
  past?: Recorded & { at: string },
): OpenedVerdict {
  const { comparisons, overall } = concluded;
  const comparison = comparisons[index] as ComparisonInContext;
  const { evidence, cases } = concluded.judged[index] as Judged;
  const harmed = HARMED_STAGES[comparison.reason];
  const measured = (harmed && evidence.stages[harmed.stage]) ?? currentPairs(evidence.stages);
  const asked = measured.filter(({ id }) => cases.has(id));
  const pairs = pairedOnly(asked);

  const answer = overall.ranking && overallWords(comparisons, overall).text;
  const isLead = index === overall.lead;
  const heading = `All ${comparisons.length} candidates of that command${isLead ? '' : `. ${answer}`}`;
  const view: VerdictWithCases = {
    ...verdictView(comparison, past),
    at: past?.at ?? new Date().toISOString(),
    overall: isLead ? answer : undefined,
    cases: caseRows(pairs, cases, comparison),
    casesFrom: harmed?.words,
    missing: missingCases(asked, comparison),
    ranking: overall.ranking
      ? [{ type: 'heading', text: heading }, ...describeRanking(overall.ranking, comparisons)]
      : [],
  };
  return { view, cases, pairs: new Map(pairs.map((pair) => [pair.id, pair])) };
}
