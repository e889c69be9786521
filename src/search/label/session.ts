import { caseId } from '../../cases/case.ts';
import { openProject, readSet } from '../../project/project.ts';
import { stampOf } from '../../project/stamp.ts';
import { updateCases } from '../../set/update.ts';
import type { SelectCase } from '../case.ts';
import { findSelectCase } from '../find-case.ts';
import { openLetters } from '../groups.ts';
import { applyEdit, type Edit, withScope } from './edit.ts';
import { answeredOf, type LabelResult } from './label.ts';
import { caseDigest, type Question, questionOf } from './question.ts';
import { planRound, progressOf, type RoundOptions } from './round.ts';
import { putSecond, secondOf } from './second.ts';
import { restore, snapshotOf } from './snapshot.ts';

/** `changed-elsewhere`: nothing was saved, and the question now shows the case as it stands. */
export type SaveOutcome = 'saved' | 'changed-elsewhere';

/** One person going through questions. Each edit is on disk before the next question is put. */
export interface LabelSession {
  /** The question to answer now, and its place from 1. */
  current(): { question: Question; place: number; total: number } | undefined;
  /** An answer or a skip goes on to the next question. */
  edit(edits: Edit[], reason?: string): Promise<SaveOutcome>;
  undo(): Promise<SaveOutcome | 'nothing-to-undo'>;
  result(): LabelResult;
}

/** A case as it is on disk, and as the person sees it. */
interface Step {
  place: number;
  stored: SelectCase;
  shown: SelectCase;
}

export function startLabelSession(options: RoundOptions): LabelSession {
  const project = openProject(options);
  let set = readSet(project);
  const round = planRound(project, set, options);
  const { by } = stampOf(project.dir, options);
  const latest = [...round.cases];
  const history: { before: Step; answer?: SelectCase }[] = [];

  const stepAt = (place: number): Step | undefined => {
    const stored = latest[place];
    return stored && { place, stored, shown: round.copyToShow(stored) };
  };
  let step = stepAt(0);

  const save = async (place: number, change: (testCase: SelectCase) => void): Promise<boolean> => {
    const read = latest[place] as SelectCase;
    const saved = await updateCases(project.setPath, (fresh, own) => {
      const testCase = own(findSelectCase(fresh, caseId(read)));
      const unchanged = caseDigest(testCase) === caseDigest(read);
      if (unchanged) change(testCase);
      [set, latest[place]] = [fresh, testCase];
      return unchanged;
    });
    if (!saved) {
      step = stepAt(place);
      // Undoing an earlier edit of this case would also undo the other person's.
      history.splice(0, history.findLastIndex(({ before }) => before.place === place) + 1);
    }
    return saved;
  };

  const answers = new Map<number, SelectCase>();
  return {
    current: () =>
      step && {
        question: questionOf(step.shown, round.asked(step.shown)),
        place: step.place + 1,
        total: latest.length,
      },

    async edit(edits, reason) {
      const before = step;
      if (!before) return 'saved';
      const { place } = before;
      const stamp = stampOf(project.dir, { by, reason: reason || options.reason });
      const shown = structuredClone(before.shown);
      for (const edit of edits) applyEdit(shown, withScope(edit, round.asked(shown)), stamp);
      const has = (type: Edit['type']) => edits.some((edit) => edit.type === type);
      const wasOpen = openLetters(before.shown).length > 0;
      const answered =
        has('answer') || has('keep') || (has('decide') && wasOpen && !openLetters(shown).length);

      // Only a skip of the ordinary, open question is worth remembering.
      const passedOver = has('skip') && (!wasOpen || options.ask !== undefined);
      const writes = options.second ? answered : !passedOver;
      const write = (testCase: SelectCase) =>
        options.second
          ? putSecond(testCase, by, secondOf(shown, stamp))
          : restore(testCase, snapshotOf(shown));
      if (writes && !(await save(place, write))) return 'changed-elsewhere';

      history.push({ before, answer: answers.get(place) });
      if (writes && !has('skip')) answers.set(place, shown);
      step =
        answered || has('skip') ? stepAt(place + 1) : { place, stored: latest[place] as SelectCase, shown };
      return 'saved';
    },

    async undo() {
      const last = history.pop();
      if (!last) return 'nothing-to-undo';
      const { place, stored } = last.before;
      const earlier = stored.seconds?.find((second) => second.by === by);
      const write = (testCase: SelectCase) =>
        options.second ? putSecond(testCase, by, earlier) : restore(testCase, snapshotOf(stored));
      if (!(await save(place, write))) return 'changed-elsewhere';
      if (last.answer) answers.set(place, last.answer);
      else answers.delete(place);
      step = last.before;
      return 'saved';
    },

    result: () => ({
      answered: [...answers].map(([place, shown]) => answeredOf(round.cases[place] ?? shown, shown, options)),
      ...progressOf(set, options),
    }),
  };
}
