import { InputError } from '../../errors.ts';
import { holdoutCases, itemsOf } from '../../golden/cases.ts';
import type { Candidate, Case, Check, GoldenSet } from '../../golden/schema.ts';
import type { Project } from '../../project/project.ts';
import { describeCheck } from '../../score/checks.ts';
import { type ByKind, byKind } from '../../score/errors.ts';
import { scoreCase } from '../../score/score-case.ts';
import { type Assessment, assess } from '../../verdict/assess.ts';
import { type Evidence, type Pair, relabelled, type Used } from '../../verdict/evidence.ts';
import type { Sides } from '../compare/contest.ts';
import { labelsDigest } from '../compare/record.ts';
import type { VerdictEntry } from '../past-verdicts.ts';
import { doubtOf, holdoutWord } from '../verdict-context.ts';

const SHIFTS = ['worse', 'better', 'same'] as const;

/** One case in a verdict's list. Errors are means per repeat. */
export interface CaseRow extends Sides<ByKind<number>> {
  id: string;
  query: string;
  shift: (typeof SHIFTS)[number];
  /** The candidate's errors less the baseline's, with a false accept weighed at the exchange rate. */
  change: number;
  /** How many products or checks went wrong more or less often, and the one that moved most. */
  moved: number;
  example?: string;
}

/** A recorded verdict under today's labels. */
export interface VerdictView {
  id: string;
  at: string;
  assessment: Assessment;
  /** What the ledger says, when the labels have changed since. */
  recorded?: VerdictEntry['verdict'];
  /** A sentence on a worse case whose labels go against the other cases. */
  doubt?: string;
  holdoutCases: number;
  /** The worst regression first, then the largest gain, then the rest by their errors. */
  cases: CaseRow[];
}

type Past = { entry: VerdictEntry; evidence: Evidence };

export interface ScoredVerdict {
  view: VerdictView;
  cases: Map<string, Case>;
  pairs: Map<string, Pair>;
}

/** Scores a recorded verdict on today's labels. It calls no model. */
export function scoreVerdict(past: Past, set: GoldenSet, project: Project): ScoredVerdict {
  const scored = scoreReplies(past, set, project);
  return { ...scored, view: { ...scored.view, doubt: doubtOf(scored.view.assessment, set, project) } };
}

/** The same without `doubt`, which reads every product's name. The page asks for that afterwards. */
export function scoreReplies(past: Past, set: GoldenSet, project: Project): ScoredVerdict {
  const { entry, evidence } = past;
  const cases = relabelled(evidence, set);
  if (cases.size === 0) {
    throw new InputError(
      'None of the cases of this verdict is still labelled and open, so it cannot be scored again.',
    );
  }
  const pairs = (evidence.stages.main ?? []).filter(({ id }) => cases.has(id));
  const rate = evidence.plan.exchangeRate ?? 1;
  const left = ({ candidate }: CaseRow) => candidate.falseAccepts + candidate.misses;
  const rows = pairs
    .map((pair) => caseRow(cases.get(pair.id) as Case, pair, rate))
    .sort(
      (a, b) =>
        SHIFTS.indexOf(a.shift) - SHIFTS.indexOf(b.shift) ||
        Math.abs(b.change) - Math.abs(a.change) ||
        left(b) - left(a),
    );
  const view = {
    id: entry.id,
    at: entry.at,
    assessment: { ...assess(evidence, cases), holdout: holdoutWord(project, entry) },
    recorded: labelsDigest(cases.values()) === entry.labels ? undefined : entry.verdict,
    holdoutCases: holdoutCases(set).length,
    cases: rows,
  };
  return { view, cases, pairs: new Map(pairs.map((pair) => [pair.id, pair])) };
}

function caseRow(found: Case, pair: Pair, rate: number): CaseRow {
  const [a, b] = [tally(found, pair.baseline), tally(found, pair.candidate)];
  const weight = (errors: ByKind<number>) => rate * errors.falseAccepts + errors.misses;
  const change = Math.round((weight(b.errors) - weight(a.errors)) * 1e6) / 1e6;
  const moves = b.wrong.map((times, at) => times / b.repeats - (a.wrong[at] ?? 0) / a.repeats);
  const moved = moves.filter((by) => by !== 0);
  const most = itemsOf(found)[moves.indexOf(change < 0 ? Math.min(...moved) : Math.max(...moved))];
  return {
    id: pair.id,
    query: found.query,
    shift: change > 0 ? 'worse' : change < 0 ? 'better' : 'same',
    change,
    baseline: a.errors,
    candidate: b.errors,
    moved: moved.length,
    example: most && nameOf(most),
  };
}

/** One side's mean errors on a case, and in how many repeats each position was wrong. */
export function tally(found: Case, used: Used[]) {
  const wrong = itemsOf(found).map(() => 0);
  const scores = used.map(({ decision }) => scoreCase(found, decision));
  for (const score of scores) for (const at of score.wrong) wrong[at] = (wrong[at] ?? 0) + 1;
  const errors = byKind((kind) => scores.reduce((total, score) => total + score[kind], 0) / used.length);
  return { errors, wrong, repeats: used.length };
}

export function nameOf(item: Candidate | Check): string {
  return 'type' in item ? describeCheck(item) : (item.name ?? item.id);
}
