import { caseId, itemsOf } from '../golden/cases.ts';
import { membersByLetter } from '../golden/label/groups.ts';
import type { AnswerCase, Candidate, Case, Check, Label, SelectCase } from '../golden/schema.ts';
import { describeCheck } from '../score/checks.ts';
import { mean } from '../stats/descriptive.ts';
import { count, examples, grouped } from '../text/phrases.ts';
import {
  findingId,
  LEAVE,
  opposite,
  type Product,
  productOf,
  relabelling,
  type Suspicion,
} from './finding.ts';
import { LABEL_NOISE, labelOdds } from './label-odds.ts';
import { sigmoid } from './logistic.ts';
import type { Voter, Votes } from './votes.ts';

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
export function contradictedFindings(cases: Case[], voters: Voter[]): Suspicion[] {
  if (voters.length === 0) return [];
  const ballots = cases.map((found) => {
    const votes = voters.map((voter) => voter.votes.get(caseId(found)));
    return {
      votes,
      labels: itemsOf(found).map(({ label }) => label),
      shares: votes.map((one) => one?.shares),
    };
  });
  const odds = labelOdds(ballots);
  return ballots.flatMap(({ labels, votes }, index) => {
    const found = cases[index] as Case;
    const objections = new Map<Candidate | Check, Objection>();
    for (const [position, item] of itemsOf(found).entries()) {
      const label = labels[position];
      const objection = label && objectionTo(label, position, votes, odds[index]?.[position] ?? 0);
      if (objection) objections.set(item, objection);
    }
    return objections.size > 0 ? findingsIn(found, objections) : [];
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
  const lean = label === 'accept' ? -odds : odds;
  const outweighed = voters >= LEAST_VOTERS && against > 0 && lean >= LEAST_ODDS;
  if (!outweighed && !(unanimous && repeats > 1)) return undefined;
  // A few variants often share one blind spot, so their word counts for less than that of many.
  const doubt = (sigmoid(lean - TRUST) * voters) / (voters + 2);
  return { voters, against, repeats, unanimous, doubt };
}

/** A group is one finding when all its members are objected to, since one decision labelled them. */
function findingsIn(found: Case, objections: Map<Candidate | Check, Objection>): Suspicion[] {
  const left = new Set(objections.keys());
  const subjects = subjectsIn(found, (item) => left.has(item));
  return subjects.flatMap(({ items, finding }) => {
    if (!items.every((item) => left.has(item))) return [];
    for (const item of items) left.delete(item);
    const own = items.map((item) => objections.get(item) as Objection);
    const weakest = own.reduce((least, one) => (one.against < least.against ? one : least));
    const { voters, against, repeats } = weakest;
    const verb = found.kind === 'answer' ? 'failed' : `${opposite(items[0]?.label as Label)}ed`;
    const what = `${verb} ${items.length > 1 ? 'them' : 'it'}`;
    const objection = own.every(({ unanimous }) => unanimous)
      ? `every variant and repeat ${what} (${count(voters, 'variant')}, ${count(repeats, 'repeat')})`
      : `${grouped(against)} of ${count(voters, 'variant')} ${repeats > voters ? 'mostly ' : ''}${what}${2 * against > voters ? '' : OUTWEIGH}`;
    return [
      { ...finding, text: `${finding.text}, but ${objection}.`, doubt: mean(own.map(({ doubt }) => doubt)) },
    ];
  });
}

/** The finding with this id, if its labels still stand. It needs no votes, so settling one is quick. */
export function contradictedById(cases: Case[], id: string): Suspicion | undefined {
  const found = cases.find(({ serial }) => id.endsWith(`-${serial}`));
  return found && subjectsIn(found, () => true).find(({ finding }) => finding.id === id)?.finding;
}

interface Subject {
  items: (Candidate | Check)[];
  finding: Suspicion;
}

/** The groups, then the single items, that a finding can be about. */
function subjectsIn(found: Case, wanted: (item: Candidate | Check) => boolean): Subject[] {
  if (found.kind === 'answer') return found.checks.filter(wanted).map((check) => checkSubject(found, check));
  const byLetter = membersByLetter(found);
  const groups = (found.groups ?? []).flatMap(({ letter, name }) => {
    const members = byLetter.get(letter)?.filter(({ label }) => label) ?? [];
    const whole =
      members.length > 1 && members.every((one) => wanted(one) && one.label === members[0]?.label);
    const title = `the ${members.length} products of group ${letter} (${name})`;
    return whole ? [productSubject(found, members, title, [letter])] : [];
  });
  const singles = found.candidates.filter((one) => one.label && wanted(one));
  return [...groups, ...singles.map((one) => productSubject(found, [one], examples([one.name ?? one.id])))];
}

function productSubject(found: SelectCase, items: Candidate[], title: string, letters?: string[]): Subject {
  const label = items[0]?.label as Label;
  const products = items.map((item) => productOf(found, item));
  const choices = [relabelling(found, items, opposite(label), letters), LEAVE];
  return { items, finding: { ...about(found, products, `${label}s ${title}`), suspects: products, choices } };
}

function checkSubject(found: AnswerCase, check: Check): Subject {
  const name = describeCheck(check);
  const products = [{ case: caseId(found), id: name, name, label: check.label }];
  return { items: [check], finding: { ...about(found, products, name), suspects: [], choices: [LEAVE] } };
}

function about(found: Case, products: Product[], claim: string) {
  const id = `${findingId('contradicted', null, products)}-${found.serial}`;
  const text = `${examples([caseId(found)])} ${claim}`;
  return { id, kind: 'contradicted' as const, text, cases: [caseId(found)], products, doubt: 0 };
}
