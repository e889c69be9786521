import type { Case } from '../../cases/case.ts';
import { caseId, casesById, type Label } from '../../cases/case.ts';
import type { Evidence } from '../../core/evidence.ts';
import { InputError } from '../../errors.ts';
import type { Project } from '../../project/project.ts';
import { type StampOptions, stampOf } from '../../project/stamp.ts';
import { updateCases } from '../../set/update.ts';
import { isAnswer } from '../../tasks/answer/case.ts';
import type { Classes } from '../../tasks/answer/classes.ts';
import { classesFrom, expectedText } from '../../tasks/answer/classes.ts';
import { replyId } from '../../tasks/answer/review.ts';
import { taskOf } from '../../tasks/index.ts';
import { clip } from '../../text/phrases.ts';
import { wordsOf } from '../../text/term.ts';
import { remembered } from '../../verdict/remembered.ts';
import { hasClassReplies, outputsIn } from './questions.ts';

export interface ReviewAnswer {
  /** A reply's id is enough by itself. */
  case?: string;
  id: string;
  /** Null takes an answer back. */
  label: Label | null;
  /** For a class, in place of a label: the right one. */
  right?: string;
  /** The word that was typed for the label. */
  word?: string;
  /** What its row showed: the query, and the reply or the item's name. */
  shown?: { query: string; text: string };
  /** Where an error should point. */
  place?: { file: string; line: number };
}

export interface AnswersSaved {
  saved: number;
  /** Items that have another label from outside a review, which stays. */
  kept: { case: string; id: string }[];
}

const repliesById = remembered(
  (evidence: Evidence) =>
    new Map(outputsIn(evidence).map((reply) => [replyId(reply.case, reply.output), reply])),
);

/** The reply that an id names in any of these comparisons, with the first that has it. */
export function findReply(comparisons: Evidence[], id: string) {
  const key = id.trim().toLowerCase();
  const evidence = comparisons.find((each) => repliesById(each).has(key));
  const reply = evidence && repliesById(evidence).get(key);
  return evidence && reply && { evidence, ...reply };
}

/** Writes the answers into the set, all or none. `comparisons` are those that may have asked, the latest first. */
export function saveAnswers(
  project: Project,
  comparisons: Evidence[],
  answers: ReviewAnswer[],
  options: StampOptions,
): Promise<AnswersSaved> {
  const stamp = stampOf(project.dir, options);
  return updateCases(project.setPath, (set, own) => {
    const [byId, copies] = [casesById(set.cases), new Map<string, Case>()];
    const kept: AnswersSaved['kept'] = [];
    const [latest] = comparisons;
    let labelled: Classes | undefined;
    const isKnownClass = (text: string, evidence: Evidence) => {
      labelled ??= classesFrom(
        set.cases.filter(isAnswer).flatMap((testCase) => expectedText(testCase) ?? []),
      );
      return (classesIn(evidence).named(text) ?? labelled.named(text)) !== undefined;
    };
    const namesClasses =
      2 * answers.filter(({ right }) => right !== undefined && latest && isKnownClass(right, latest)).length >
      answers.length;
    for (const answer of answers) {
      const reply = findReply(comparisons, answer.id);
      const found = byId.get(reply?.case ?? answer.case ?? '');
      const refuse = (why: string) =>
        new InputError(answer.place ? `${why} Nothing was saved.` : why, answer.place);
      const unknown = () =>
        refuse(
          `"${clip(answer.id, 40)}" is no reply of these two variants, and no item of ${found ? `"${clip(caseId(found), 60)}"` : 'a case with that query'}.`,
        );
      if (!found) throw unknown();
      const id = caseId(found);
      const testCase = copies.get(id) ?? own(found);
      copies.set(id, testCase);
      const { review } = taskOf(testCase);
      const itemName = review?.nameOf?.(testCase, answer.id);
      const asClass = reply !== undefined && hasClassReplies(reply.evidence);
      const { right, word = '', shown } = answer;
      const isAlike = (cell: string, text: string) =>
        cell === '' || wordsOf(cell).slice(0, 200).join() === wordsOf(text).slice(0, 200).join();
      if (
        shown &&
        !(reply
          ? isAlike(shown.query, testCase.query) && isAlike(shown.text, reply.output)
          : itemName === undefined || isAlike(shown.text, itemName))
      )
        throw refuse(
          `the id "${clip(answer.id, 40)}" belongs to another row. Was this one edited, or the sheet sorted without that column?`,
        );
      if (asClass && !/^(y|yes|n|no)?$/i.test(word) && isKnownClass(word, reply.evidence))
        throw refuse(`"${word}" could be a class, or say whether this one is right. Write yes or no.`);
      // A slip of the finger must not become a class.
      if (right !== undefined && !(asClass && (namesClasses || isKnownClass(right, reply.evidence))))
        throw refuse(
          `"${clip(right, 40)}" is no answer. Write yes or no${asClass ? ', or a class that a reply or a case has' : ''}.`,
        );
      const about = reply && {
        output: reply.output,
        reviewId: reply.evidence.plan.reviewId ?? '',
        isClass: asClass,
      };
      const outcome = review?.save(testCase, { ...answer, reply: about }, stamp) ?? 'unknown';
      if (outcome === 'unknown') throw unknown();
      if (outcome === 'kept') kept.push({ case: id, id: answer.id });
    }
    return { saved: answers.length - kept.length, kept };
  });
}

const classesIn = remembered((evidence: Evidence) =>
  classesFrom(outputsIn(evidence).map(({ output }) => output)),
);
