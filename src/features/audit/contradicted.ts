import { type Case, caseId, type Label } from '../../cases/case.ts';
import type { Voter, Votes } from '../../core/votes.ts';
import { mean } from '../../stats/descriptive.ts';
import { sigmoid } from '../../stats/logistic.ts';
import type { Suspicion } from '../../tasks/common/finding.ts';
import { subjectsOf } from '../../tasks/index.ts';
import { count, grouped } from '../../text/phrases.ts';
import type { Audits } from './label-findings.ts';
import { LABEL_NOISE, labelOdds } from './label-odds.ts';

/** Short of unanimity, the votes must give the opposite label these log-odds (3 to 1), from this many voters. */
const LEAST_ODDS = Math.log(3);
const LEAST_VOTERS = 3;
/** The log-odds that a label is right before any vote is counted. */
const TRUST = Math.log((1 - LABEL_NOISE) / LABEL_NOISE);

const OUTWEIGH = ', and the other labels of this case point the same way';

/** What the votes say against one label. */
interface Objection {
  voters: number;
  /** The voters that went against the label in most of their repeats. */
  against: number;
  repeats: number;
  unanimous: boolean;
  doubt: number;
}

/** Labels that every variant and repeat contradicts, and those that the more reliable variants do. */
export function contradictedFindings(cases: Case[], voters: Voter[], audits: Audits): Suspicion[] {
  if (voters.length === 0) return [];
  const votedCases = cases.map((testCase) => {
    const votes = voters.map((voter) => voter.votes.get(caseId(testCase)));
    return {
      votes,
      labels: subjectsOf(testCase).map(({ label }) => label),
      shares: votes.map((one) => one?.shares),
    };
  });
  const odds = labelOdds(votedCases);
  return votedCases.flatMap(({ labels, votes }, index) => {
    const testCase = cases[index] as Case;
    const objections = new Map<number, Objection>();
    for (const [position, label] of labels.entries()) {
      const objection = label && objectionTo(label, position, votes, odds[index]?.[position] ?? 0);
      if (objection) objections.set(position, objection);
    }
    return objections.size > 0 ? findingsIn(testCase, objections, audits) : [];
  });
}

function objectionTo(label: Label, position: number, votes: (Votes | undefined)[], odds: number) {
  let [voters, against, repeats, unanimous] = [0, 0, 0, true];
  for (const own of votes) {
    const share = own?.shares[position] ?? Number.NaN;
    if (!own || Number.isNaN(share)) continue;
    const opposed = label === 'accept' ? 1 - share : share;
    voters++;
    repeats += own.repeats;
    if (opposed > 0.5) against++;
    unanimous &&= opposed === 1;
  }
  const oddsAgainst = label === 'accept' ? -odds : odds;
  const outweighed = voters >= LEAST_VOTERS && against > 0 && oddsAgainst >= LEAST_ODDS;
  if (!outweighed && !(unanimous && repeats > 1)) return undefined;
  // A few variants often share one blind spot, so their word counts for less than that of many.
  const doubt = (sigmoid(oddsAgainst - TRUST) * voters) / (voters + 2);
  return { voters, against, repeats, unanimous, doubt };
}

/** Each doubted position goes into the widest finding that holds it. */
function findingsIn(testCase: Case, objections: Map<number, Objection>, audits: Audits): Suspicion[] {
  const left = new Set(objections.keys());
  const possible =
    audits.get(testCase.kind)?.contradictions(testCase, (position) => left.has(position)) ?? [];
  return possible.flatMap(({ positions, verb, finding }) => {
    if (!positions.every((position) => left.has(position))) return [];
    for (const position of positions) left.delete(position);
    const own = positions.map((position) => objections.get(position) as Objection);
    const weakest = own.reduce((least, one) => (one.against < least.against ? one : least));
    const { voters, against, repeats } = weakest;

    const what = `${verb} ${positions.length > 1 ? 'them' : 'it'}`;
    const objection = own.every(({ unanimous }) => unanimous)
      ? `every variant and repeat ${what} (${count(voters, 'variant')}, ${count(repeats, 'repeat')})`
      : `${grouped(against)} of ${count(voters, 'variant')} ${repeats > voters ? 'mostly ' : ''}${what}${2 * against > voters ? '' : OUTWEIGH}`;
    return [
      {
        ...finding,
        text: `${finding.text}, but ${objection}.`,
        doubt: mean(own.map(({ doubt }) => doubt)),
      },
    ];
  });
}

/** The finding with this id, if its labels still stand. It needs no votes, so settling one is quick. */
export function contradictedById(cases: Case[], id: string, audits: Audits): Suspicion | undefined {
  const testCase = cases.find(({ serial }) => id.endsWith(`-${serial}`));
  const possible = testCase && audits.get(testCase.kind)?.contradictions(testCase, () => true);
  return possible?.find(({ finding }) => finding.id === id)?.finding;
}
