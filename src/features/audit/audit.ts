import { caseId, type GoldenSet, openCases } from '../../cases/case.ts';
import type { Evidence } from '../../core/evidence.ts';
import { holdoutAnswer } from '../../project/holdout-answer.ts';
import { casesToday, fromStore, pastVerdicts } from '../../project/past-verdicts.ts';
import { openProject, type ProjectOptions, readSet } from '../../project/project.ts';
import { readEvidence } from '../../project/stored-evidence.ts';
import { sum } from '../../stats/descriptive.ts';
import { type AnswerCase, isAnswer } from '../../tasks/answer/case.ts';
import { expectedClass } from '../../tasks/answer/classes.ts';
import type { FacetAudit } from '../../tasks/common/audit.ts';
import type { Choice, Suspicion } from '../../tasks/common/finding.ts';
import { countLabels, hasAssertions, subjectsOf } from '../../tasks/index.ts';
import type { Outcome } from '../../verdict/outcome.ts';
import { contradictedFindings } from './contradicted.ts';
import { labelFindings, loadAudits } from './label-findings.ts';
import { misclassedFindings } from './misclassed.ts';
import { type Dependence, type Stakes, weighFindings } from './stakes.ts';
import { gatherVoters } from './voters.ts';

export interface Finding extends Omit<Suspicion, 'suspects' | 'choices'> {
  /** What `settleFinding` takes. A buried facet is settled by asking it in each case. */
  choices: Choice[];
  /** The errors a repeat by which its labels set the latest verdict's two variants apart. */
  stake: number;
  /** The latest verdict would be another if it, alone or with its facet's others, were settled the other way. */
  decisive: boolean;
}

export interface Audit {
  cases: number;
  facets: FacetAudit[];
  /** Those that could move the latest verdict most come first, then the most doubtful. */
  findings: Finding[];
  /** Findings left out because someone chose to leave them as they are. */
  settled: number;
  /** Those findings. */
  dismissed: Pick<Finding, 'id' | 'text'>[];
  /** `cases` are those with the most, most first. `stake` is as for a finding. */
  unlabelled: { candidates: number; of: number; cases: string[]; stake: number };
  /** The latest verdict under today's labels; absent if there is none, or its replies are not in this store. */
  verdict?: Outcome & {
    id: string;
    baseline: string;
    candidate: string;
    restsOn: Dependence[];
    holdout?: string;
  };
  /** The variants whose decisions were read, and why others could not be. */
  variants: string[];
  unread: string[];
}

/**
 * Finds labels that are inconsistent or doubtful. It calls no model, and reads no holdout reply.
 *
 * @example
 * const decisive = (await audit()).findings.filter((finding) => finding.decisive);
 */
export async function audit(options: ProjectOptions = {}): Promise<Audit> {
  const project = openProject(options);
  const set = readSet(project);
  const open = openCases(set).filter(hasAssertions);
  const verdicts = pastVerdicts(project).map((entry) => {
    let read: Evidence | undefined;
    const evidence = () => (read ??= fromStore(project, (store) => readEvidence(store, entry.replies)));
    return { entry, evidence };
  });
  const { voters, unread } = await gatherVoters(project, set, open, verdicts);
  const audits = await loadAudits();
  const { facets, suspicions } = labelFindings(set, project.settings.facets, audits);
  const classed = new Set(open.filter(isAnswer).filter((testCase) => expectedClass(testCase) !== undefined));
  const rest = open.filter((testCase) => !classed.has(testCase as AnswerCase));
  const all = suspicions.concat(
    contradictedFindings(rest, voters, audits),
    misclassedFindings([...classed], voters),
  );
  const unsettled = all.filter(({ id }) => !set.settled?.[id]);

  const latest = verdicts.at(-1);
  const evidence = latest?.evidence();
  const stakes = evidence && weighFindings(unsettled, evidence, casesToday(project, set, evidence), audits);
  return {
    cases: set.cases.length,
    facets,
    findings: ranked(unsettled, stakes),
    settled: all.length - unsettled.length,
    dismissed: all.flatMap(({ id, text }) => (set.settled?.[id] ? { id, text } : [])),
    unlabelled: { ...unlabelledIn(set), stake: stakes?.unlabelled ?? 0 },
    verdict: latest &&
      stakes && {
        id: latest.entry.id,
        baseline: latest.entry.baseline.name,
        candidate: latest.entry.candidate.name,
        ...stakes.today,
        holdout: holdoutAnswer(project, set, latest.entry),
        restsOn: stakes.restsOn,
      },
    variants: voters.map(({ name }) => name),
    unread,
  };
}

function ranked(suspicions: Suspicion[], stakes: Stakes | undefined): Finding[] {
  const decisive = new Set(stakes?.restsOn.flatMap(({ findings }) => findings));
  return suspicions
    .map(({ suspects: _, choices, ...rest }) => ({
      ...rest,
      choices: choices.map(({ id, text }) => ({ id, text })),
      stake: stakes?.byFinding.get(rest.id) ?? 0,
      decisive: decisive.has(rest.id),
    }))
    .sort(
      (a, b) =>
        Number(b.decisive) - Number(a.decisive) || b.stake * b.doubt - a.stake * a.doubt || b.doubt - a.doubt,
    );
}

function unlabelledIn({ cases }: GoldenSet) {
  const counts = cases.map((testCase) => ({
    id: caseId(testCase),
    left: countLabels([testCase]).unlabelled,
  }));
  return {
    candidates: sum(counts.map(({ left }) => left)),
    of: sum(cases.map((testCase) => subjectsOf(testCase).length)),
    cases: counts
      .filter(({ left }) => left > 0)
      .sort((a, b) => b.left - a.left)
      .map(({ id }) => id),
  };
}
