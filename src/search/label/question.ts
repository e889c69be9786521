import { caseId, type Label, type Stamp, type Standing } from '../../cases/case.ts';
import { digest } from '../../text/digest.ts';
import type { Group, Item, SelectCase } from '../case.ts';
import { learnLexicon } from '../group/lexicon.ts';
import { productsOf } from '../group/products.ts';
import { readQuery } from '../group/query-match.ts';
import { distanceFrom } from '../group/ward.ts';
import { askedLetters, labelOfGroup, membersByLetter, openLetters } from '../groups.ts';

/** `ungrouped`: there is nothing to ask until `mihenk group` has run. */
export type QuestionStatus = 'open' | 'skipped' | 'answered' | 'ungrouped';

export interface Member {
  /** Its place in the case, from 1. */
  n: number;
  id: string;
  name: string;
  price?: number;
  label?: Label;
  overruled?: Stamp;
}

export interface GroupView extends Group {
  /** The decision, or the label that its labelled members agree on. */
  label?: Label;
  /** An answer that leaves this letter out rejects it. */
  asked: boolean;
  /** From the most typical to the least. */
  members: Member[];
  typical: Member[];
  /** The least typical first. None is also in `typical`. */
  leastTypical: Member[];
}

/** One case as it is put to a person: "When someone types just this, which groups belong?" */
export interface Question {
  case: string;
  query: string;
  standing: Standing;
  status: QuestionStatus;
  /** Names the labels as they were read. An edit is saved only while they still are so. */
  digest: string;
  groups: GroupView[];
  ungrouped: Member[];
}

const TYPICAL_SHOWN = 2;
const LEAST_TYPICAL_SHOWN = 2;

export function statusOf(testCase: SelectCase): QuestionStatus {
  if (openLetters(testCase).length > 0) return testCase.skipped ? 'skipped' : 'open';
  const labelled = testCase.candidates.some(({ label }) => label !== undefined);
  return labelled ? 'answered' : 'ungrouped';
}

/** Changes with a case's products, groups and labels, but not with its prices or its standing. */
export function caseDigest({ groups = [], candidates }: SelectCase): string {
  return digest([
    groups.map(({ letter, name, decision }) => [letter, name, decision?.label, decision?.at]),
    candidates.map(({ id, group, label, overruled }) => [id, group, label, overruled?.at]),
  ]);
}

export function questionOf(testCase: SelectCase, asked: string[] = askedLetters(testCase)): Question {
  const places = new Map(testCase.candidates.map((item, index) => [item, index + 1]));
  const view = (item: Item): Member => {
    const { id, name = id, price, label, overruled } = item;
    return { n: places.get(item) ?? 0, id, name, price, label, overruled };
  };
  const byLetter = membersByLetter(testCase);
  const products = productsOf(
    testCase.candidates,
    readQuery(testCase.query),
    learnLexicon(testCase.candidates),
  );
  const groups = (testCase.groups ?? []).flatMap((group): GroupView[] => {
    const own = byLetter.get(group.letter);
    if (!own) return [];
    const kind = products.filter(({ item }) => item.group === group.letter);
    const distance = distanceFrom(kind.map(({ vector }) => vector));
    const members = kind
      .map(({ item, vector }) => ({ item, away: distance(vector) }))
      .sort((a, b) => a.away - b.away)
      .map(({ item }) => view(item));
    return [
      {
        ...group,
        label: labelOfGroup(group, own),
        asked: asked.includes(group.letter),
        members,
        typical: members.slice(0, TYPICAL_SHOWN),
        leastTypical: members.slice(TYPICAL_SHOWN).slice(-LEAST_TYPICAL_SHOWN).reverse(),
      },
    ];
  });
  const letters = new Set(groups.map(({ letter }) => letter));
  return {
    case: caseId(testCase),
    query: testCase.query,
    standing: testCase.standing,
    status: statusOf(testCase),
    digest: caseDigest(testCase),
    groups,
    ungrouped: testCase.candidates.filter(({ group }) => !letters.has(group ?? '')).map(view),
  };
}
