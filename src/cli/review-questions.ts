import { InputError } from '../errors.ts';
import { type ReviewAnswer, saveAnswers } from '../features/review/answers.ts';
import type { ReviewQuestion } from '../features/review/questions.ts';
import type { Reviewed } from '../features/review/review.ts';
import { readAnswer } from '../features/review/sheet.ts';
import { describeReviewQuestion, leftWords } from '../features/review/words.ts';
import { pastVerdict } from '../project/past-verdicts.ts';
import type { ProjectOptions } from '../project/project.ts';
import { openProject } from '../project/project.ts';
import type { StampOptions } from '../project/stamp.ts';
import { print } from './command.ts';
import { openLines } from './lines.ts';

/** Puts the questions one at a time, to a terminal or to lines that are piped in. Each answer is saved as it is given. */
export async function askEach(
  first: Reviewed,
  next: () => Promise<Reviewed>,
  options: ProjectOptions & StampOptions,
  screen: NodeJS.WriteStream,
): Promise<Reviewed> {
  const project = openProject(options);
  const input = openLines(screen);
  const given: ReviewQuestion[] = [];
  let [state, line] = [first, 0];
  try {
    for (; state.questions.length > 0; state = await next()) {
      const { evidence } = pastVerdict(project, state.verdict);
      const save = (question: ReviewQuestion, answer: Pick<ReviewAnswer, 'label' | 'right' | 'word'>) =>
        saveAnswers(project, [evidence], [{ ...question, ...answer }], options);
      const later = state.most - state.questions.length;
      let shown: string | undefined;
      for (let due = state.questions; due[0]; ) {
        const [question] = due;
        screen.write('\n');
        await print(
          describeReviewQuestion(
            question,
            shown !== question.case,
            leftWords(due.length, due.length + later),
          ),
          screen,
        );
        shown = question.case;
        const typed = (await input.next())?.trim();
        line++;
        if (typed === undefined || /^q(uit)?$/i.test(typed)) return await next();
        if (typed === '') continue;
        try {
          if (/^u(ndo)?$/i.test(typed)) {
            const last = given.pop();
            if (!last) throw new InputError('There is nothing to undo.');
            await save(last, { label: null });
            due = [last, ...due];
            continue;
          }
          const answer = readAnswer(typed);
          await save(question, answer);
          given.push(question);
          const settlesCase = question.isClass && answer.label !== 'reject';
          due = due.slice(1).filter((other) => !settlesCase || other.case !== question.case);
        } catch (error) {
          if (!(error instanceof InputError)) throw error;
          // Piped lines after a bad one would land on the wrong questions.
          if (!input.terminal) throw new InputError(error.message, { file: 'standard input', line });
          await print([{ type: 'text', tone: 'warning', text: error.message }], screen);
        }
      }
    }
    return state;
  } finally {
    input.close();
    screen.write('\n');
  }
}
