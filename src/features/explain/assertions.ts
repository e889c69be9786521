import { type Case, caseId, type Label } from '../../cases/case.ts';
import { ERROR_MEASURES, errorFor } from '../../tasks/common/assertions.ts';
import { type Decision, isUnusable } from '../../tasks/common/decision.ts';
import type { CaseSubject } from '../../tasks/common/finding.ts';
import type { AddTrait, Facets } from '../../tasks/common/task.ts';
import { scoreCase, subjectsOf, TASKS, taskOf, timesWrong } from '../../tasks/index.ts';

/** A labelled item or a check, and how one variant fared on it. */
export interface Assertion extends CaseSubject {
  label: Label;
  /** The measure that getting it wrong counts in. */
  kind: string;
  /** The usable repeats of its case, and those in which it was wrong. */
  repeats: number;
  wrong: number;
  /** For a check: what a reply that had it wrong gave, or the grader's reason. */
  remark?: string;
}

/** Every assertion of a case. Unusable replies are left out: they fail all alike, and so point to no cause. */
export function assertionsOf(testCase: Case, decisions: Decision[]): Assertion[] {
  const usable = decisions.filter((decision) => !isUnusable(decision));
  const scores = usable.map((decision) => scoreCase(testCase, decision));
  const remarkOn = (position: number) => {
    const decision = usable[scores.findIndex(({ wrong }) => wrong?.includes(position))];
    return decision && taskOf(testCase).remarks?.(testCase, decision)[position];
  };
  const times = timesWrong(testCase, scores);
  return subjectsOf(testCase).flatMap(({ id, name = id, label, price, group, slice }, position) => {
    if (!label) return [];
    const [kind, wrong] = [errorFor(label), times[position] as number];
    return {
      case: caseId(testCase),
      id,
      name,
      label,
      price,
      group,
      kind,
      repeats: scores.length,
      wrong,
      slice,
      remark: wrong > 0 && taskOf(testCase).remarks ? remarkOn(position) : undefined,
    };
  });
}

/** The share of repeats in which it was wrong. */
export function wrongShare({ wrong, repeats }: Pick<Assertion, 'wrong' | 'repeats'>): number {
  return repeats === 0 ? 0 : wrong / repeats;
}

export function isSteady({ wrong, repeats }: Pick<Assertion, 'wrong' | 'repeats'>): boolean {
  return wrong > 0 && wrong === repeats;
}

/** Something that assertions of one kind share. */
export interface Trait {
  /** `check`: the same check in several answer cases. */
  by: Parameters<AddTrait>[0];
  name: string;
  /** For a group: its case. */
  case?: string;
  kind: string;
}

export interface TraitMembers extends Trait {
  members: Assertion[];
}

const TRAIT_ORDER: Trait['by'][] = ['facet', 'group', 'check', 'word', 'case'];

/** Each trait with the assertions that have it. Facets come first, then groups, then words. */
export function traitsOf(judged: { case: Case; assertions: Assertion[] }[], facets: Facets): TraitMembers[] {
  const tables = new Map<string, Map<unknown, TraitMembers>>();
  const cases = judged.map((each) => each.case);
  const finders = new Map(
    TASKS.map((task) => [
      task,
      task.traits?.(
        cases.filter((testCase) => taskOf(testCase) === task),
        facets,
      ),
    ]),
  );
  for (const { case: testCase, assertions } of judged) {
    const find = finders.get(taskOf(testCase))?.of(testCase);
    for (const one of assertions.filter(({ repeats }) => repeats > 0)) {
      find?.(one, (by, key, name) => {
        const table = tables.get(by + one.kind) ?? new Map<unknown, TraitMembers>();
        if (table.size === 0) tables.set(by + one.kind, table);
        if (table.get(key)?.members.push(one)) return;
        table.set(key, {
          by,
          name,
          ...(by === 'group' && { case: one.case }),
          kind: one.kind,
          members: [one],
        });
      });
    }
  }
  return TRAIT_ORDER.flatMap((by) =>
    ERROR_MEASURES.flatMap(({ name }) => [...(tables.get(by + name)?.values() ?? [])]),
  );
}
