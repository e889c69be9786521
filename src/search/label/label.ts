import { caseId, type Label } from '../../cases/case.ts';
import { InputError } from '../../errors.ts';
import { openProject } from '../../project/project.ts';
import { stampOf } from '../../project/stamp.ts';
import type { SelectCase } from '../case.ts';
import { applyEdit, withScope } from './edit.ts';
import { questionOf } from './question.ts';
import { type LabelProgress, planRound, progressOf, type RoundOptions } from './round.ts';
import { changeSet } from './save-edit.ts';
import { putSecond, secondOf } from './second.ts';
import { parseTyped } from './typed.ts';

export interface LabelOptions extends RoundOptions {
  /** What a person would type: `A C`, `all`, `none`, `skip`, `reject 12`, `move 12 B`. */
  answer: string;
}

/** A case after its answer. */
export interface Answered {
  case: string;
  groups: { letter: string; name: string; label?: Label }[];
  /** Products whose label is new or different. */
  changed: number;
  /** Products that keep a label of their own against their group's. */
  overruled: number;
}

export interface LabelResult extends LabelProgress {
  answered: Answered[];
}

/**
 * Gives one answer to the named cases or, with `ask`, to every case where the facet was buried.
 *
 * @example
 * await label({ cases: ['noodle'], answer: 'A B' });
 */
export async function label(options: LabelOptions): Promise<LabelResult> {
  const project = openProject(options);
  const { by } = stampOf(project.dir, options);
  if (!options.cases?.length && options.ask === undefined) {
    throw new InputError('Name the case to answer, as in: mihenk label noodle --answer "A B"');
  }
  if (options.cases?.length !== 1 && !/^\s*(all|none|yes|no|keep|skip)\s*(#|$)/i.test(options.answer)) {
    throw new InputError('Letters differ from case to case. Name one case, or answer all, none or keep.');
  }
  return changeSet(project, (set) => {
    const round = planRound(project, set, options);
    const answered = round.cases.map((testCase) => {
      const shown = round.copyToShow(testCase);
      const typed = parseTyped(options.answer, questionOf(shown));
      // A second answer is kept whole, so a single correction would replace all of it.
      if (typed.type !== 'edit' || (options.second && typed.edits[0]?.type !== 'answer')) {
        throw new InputError(`"${options.answer}" is not an answer. Give letters, all or none.`);
      }
      const stamp = stampOf(project.dir, { by, reason: typed.reason || options.reason });
      for (const edit of typed.edits) applyEdit(shown, withScope(edit, round.asked(shown)), stamp);
      const outcome = answeredOf(testCase, shown, options);
      if (options.second) putSecond(testCase, by, secondOf(shown, stamp));
      else Object.assign(testCase, shown);
      return outcome;
    });
    return { answered, ...progressOf(set, options) };
  });
}

export function answeredOf(before: SelectCase, after: SelectCase, { second }: RoundOptions): Answered {
  const decisions = new Map(after.groups?.map(({ letter, decision }) => [letter, decision?.label]));
  const present = new Set(after.candidates.map(({ group }) => group));
  const differs = (label?: Label, other?: Label) => label && other && label !== other;
  return {
    case: caseId(after),
    groups: (after.groups ?? [])
      .filter(({ letter }) => present.has(letter))
      .map(({ letter, name, decision }) => ({ letter, name, label: decision?.label })),
    changed: second
      ? 0
      : after.candidates.filter(({ label }, index) => label !== before.candidates[index]?.label).length,
    overruled: after.candidates.filter(({ label, group = '' }) => differs(label, decisions.get(group)))
      .length,
  };
}
