import { type Case, caseId } from '../../cases/case.ts';
import type { Voter } from '../../core/votes.ts';
import { sum, tally } from '../../stats/descriptive.ts';
import { type AnswerCase, isAnswer } from '../../tasks/answer/case.ts';
import { assertionsIn } from '../../tasks/answer/checks.ts';
import { NO_CLASS } from '../../tasks/answer/class-totals.ts';
import { expectedClass, expectedText } from '../../tasks/answer/classes.ts';
import { contradicted, LEAVE, type Suspicion } from '../../tasks/common/finding.ts';
import { count, examples } from '../../text/phrases.ts';
import { LABEL_NOISE } from './label-odds.ts';

/** A class must have this share of the votes to cast doubt on a label. */
const LEAST_SHARE = 0.6;
/** Confusions that a class is taken to have had before any is counted, spread as the variants' other errors are. */
const PRIOR_CONFUSIONS = 2;

/**
 * The cases that the variants put in one other class. Models confuse the same few pairs of classes again and again,
 * while a slip in a label may land anywhere, so the rarer a confusion is elsewhere, the more the label is doubted.
 */
export function misclassedFindings(cases: AnswerCase[], voters: Voter[]): Suspicion[] {
  const votedCases = cases.flatMap((testCase) => {
    const votes = voters.flatMap(({ votes }) => {
      const classes = votes.get(caseId(testCase))?.classes;
      return classes?.length ? [classes] : [];
    });
    const shares = new Map<string, number>();
    for (const classes of votes)
      for (const name of classes)
        shares.set(name, (shares.get(name) ?? 0) + 1 / classes.length / votes.length);
    return votes.length > 0 ? { testCase, label: expectedClass(testCase) as string, votes, shares } : [];
  });
  const sizes = new Map(tally(votedCases.map(({ label }) => label)));
  const confused = new Map<string, number>();
  const pair = (a: string, b: string) => `${a}\n${b}`;
  for (const { label, shares } of votedCases)
    for (const [given, share] of shares)
      confused.set(pair(label, given), (confused.get(pair(label, given)) ?? 0) + share);
  const others = Math.max(1, sizes.size - 1);
  const wronglyGiven = tally(
    votedCases.flatMap(({ label, votes }) => votes.flatMap(([given]) => (given === label ? [] : given))),
  );
  const [drawn, errors] = [new Map(wronglyGiven), sum(wronglyGiven.map(([, times]) => times))];

  return votedCases.flatMap(({ testCase, label, votes, shares }) => {
    const [given, share = 0] =
      [...shares].find(([name, own]) => own >= LEAST_SHARE && name !== label && name !== NO_CLASS) ?? [];
    const repeats = votes.flat().length;
    if (given === undefined || repeats < 2 || shares.has(label)) return [];
    const elsewhere =
      (confused.get(pair(label, given)) ?? 0) - share + (confused.get(pair(given, label)) ?? 0) / 2;
    const pull =
      (Math.max(0, (drawn.get(given) ?? 0) - votes.length) + voters.length) /
      (errors + voters.length * others);
    const ifRight =
      ((1 - LABEL_NOISE) * (elsewhere + PRIOR_CONFUSIONS * pull)) /
      ((sizes.get(label) ?? 0) + PRIOR_CONFUSIONS);
    const ifWrong =
      ((LABEL_NOISE / others) * ((confused.get(pair(given, given)) ?? 0) + 1)) /
      ((sizes.get(given) ?? 0) + 2);
    const agreeing = votes.filter(
      (classes) => 2 * classes.filter((name) => name === given).length > classes.length,
    ).length;
    const who =
      shares.size === 1
        ? `every variant and repeat (${count(votes.length, 'variant')}, ${count(repeats, 'repeat')}) says`
        : `no variant says so, and ${agreeing} of ${votes.length} mostly say`;
    const finding = classFinding(testCase, given);
    return {
      ...finding,
      text: `${finding.text}, but ${who} ${examples([given])}.`,
      doubt: (share ** 2 * ifWrong) / (ifWrong + ifRight),
    };
  });
}

const CHOICE = 'class:';

/** The finding that a case may be of another class. */
function classFinding(testCase: AnswerCase, given: string): Suspicion {
  const label = expectedText(testCase) ?? '';
  const subject = {
    case: caseId(testCase),
    id: assertionsIn(testCase).find(({ id }) => id.startsWith('must equal'))?.id ?? label,
    name: testCase.query,
    label: 'accept',
    instead: given,
  } as const;
  const finding = contradicted(testCase, [subject], '');
  const relabel = {
    id: CHOICE + given,
    text: `Label it ${given}`,
    edits: [{ case: caseId(testCase), edit: { class: given } }],
  };
  return {
    ...finding,
    id: finding.id.replace('contradicted', 'misclassed'),
    kind: 'misclassed',
    text: `${examples([testCase.query], 1, 200)} is labelled ${examples([label])}`,
    products: [],
    suspects: [subject],
    choices: [relabel, LEAVE],
  };
}

/** The finding with this id, if its label still stands, offering the class that the choice names. */
export function misclassedById(cases: Case[], id: string, choice: string): Suspicion | undefined {
  const testCase = cases.filter(isAnswer).find(({ serial }) => id.endsWith(`-${serial}`));
  const finding =
    testCase && classFinding(testCase, choice.startsWith(CHOICE) ? choice.slice(CHOICE.length) : '');
  return finding?.id === id ? finding : undefined;
}
