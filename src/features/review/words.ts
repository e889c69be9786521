import { type Document, sentences } from '../../report/document.ts';
import { compareCommand } from '../../report/verdict/phrases.ts';
import { count, examples, grouped, shellWord } from '../../text/phrases.ts';
import type { ReviewQuestion, ReviewState } from './questions.ts';
import type { Reviewed } from './review.ts';

/** What a yes means. */
export function askingWords({ name, isClass }: ReviewQuestion): string {
  return name !== undefined
    ? 'Does this belong?'
    : isClass
      ? 'Is this the right class?'
      : 'Is this a good reply?';
}

export function leftWords(beforeLook: number, most: number): string {
  return most > beforeLook
    ? `${grouped(beforeLook)} left until the next look at the verdict, and at most ${grouped(most)} in all`
    : `${grouped(beforeLook)} left`;
}

/** One question on a terminal. The case is shown with the first of its questions. */
export function describeReviewQuestion(question: ReviewQuestion, isFirst: boolean, left: string): Document {
  const { query, context, reference, name, details, output, isClass } = question;
  const head: Document = [
    { type: 'heading', text: query },
    ...(context === undefined ? [] : [{ type: 'verbatim', text: context } as const]),
    ...sentences([reference !== undefined && `Reference: ${reference}`]),
  ];
  return [
    ...(isFirst ? head : []),
    { type: 'verbatim', text: output ?? [name, details].filter(Boolean).join('\n') },
    {
      type: 'text',
      tone: 'quiet',
      text: `${askingWords(question)} y, n, ${isClass ? 'the right class, ' : ''}undo or quit (${left})`,
    },
  ];
}

export function doneWords({ answered, purpose }: ReviewState): string {
  if (answered > 0) return `The review is done, after ${count(answered, 'answer')}.`;
  return purpose === 'scorer'
    ? 'The two gave the same replies, so there is nothing to grade.'
    : 'No label could change this verdict.';
}

export function describeReview(result: Reviewed): Document {
  const { questions, most, saved, kept = [], blank, sheet, baseline, candidate } = result;
  const again = `mihenk review ${shellWord(baseline)} ${shellWord(candidate)}`;
  const isDone = questions.length === 0;
  return [
    {
      type: 'heading',
      text: isDone
        ? doneWords(result)
        : sheet
          ? `Wrote ${count(questions.length, 'question')} to ${sheet}`
          : `${leftWords(questions.length, most)}.`,
    },
    ...sentences([
      saved !== undefined &&
        `Saved ${count(saved, 'answer')}.${blank ? ` ${count(blank, 'row')} had none.` : ''}`,
      !isDone &&
        sheet !== undefined &&
        `${askingWords(questions[0] as ReviewQuestion)} Write yes or no under "label".${most > questions.length ? ` Up to ${grouped(most - questions.length)} more may follow.` : ''}`,
      !isDone &&
        !result.plan.fixed &&
        result.purpose === 'differences' &&
        'If the answers make more repeats worthwhile, those will bring questions of their own.',
    ]),
    ...sentences(
      [
        kept.length > 0 &&
          `${examples(kept.map((each) => `${each.case} / ${each.id}`))} had been labelled otherwise meanwhile, and that label stays.`,
      ],
      'warning',
    ),
    isDone
      ? {
          type: 'next',
          command: `mihenk ${compareCommand([baseline, ...result.candidates], result.plan)}`,
          why: 'get the verdict',
        }
      : sheet
        ? {
            type: 'next',
            command: `${again} --answers ${shellWord(sheet)} --sheet ${shellWord(sheet)}`,
            why: 'once it is filled in',
          }
        : { type: 'next', command: again, why: 'go on; or add --sheet FILE' },
  ];
}
