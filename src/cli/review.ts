import type { Command } from 'commander';
import type { Reviewed, ReviewOptions } from '../features/review/review.ts';
import { addSpendingFlags, withCalls } from './call-flags.ts';
import { type CommonFlags, defineCommand, present } from './command.ts';

type Flags = Pick<ReviewOptions, 'sheet' | 'encoding' | 'by'> & CommonFlags & { answers?: string };

export function addReview(program: Command): void {
  const command = defineCommand(
    program,
    'review [baseline] [candidate]',
    'Label or grade, blind, only what a comparison needs',
    [
      'review baseline candidate',
      'review baseline candidate --sheet batch.xlsx',
      'review baseline candidate --answers batch.xlsx',
    ],
  )
    .option('--sheet <file>', 'write the next questions as .xlsx, .csv, .tsv or .jsonl')
    .option('--answers <file>', 'read a filled-in sheet')
    .option('--encoding <name>', "that sheet's encoding (default: UTF-8)")
    .option('--by <name>', "who answers (default: git's user name)");
  addSpendingFlags(command).action(async (baseline: string | undefined, candidate: string | undefined) => {
    const { sheet, answers, encoding, by, json, dir } = command.optsWithGlobals<Flags>();
    const { review } = await import('../features/review/review.ts');
    const next = (more: ReviewOptions = {}) =>
      withCalls(command, (options) => review({ ...options, baseline, candidate, by, ...more }));
    let result: Reviewed = await next({ sheet, answers, encoding });
    if (sheet === undefined && answers === undefined && result.questions.length > 0) {
      const { askEach } = await import('./review-questions.ts');
      result = await askEach(result, next, { dir, by }, json ? process.stderr : process.stdout);
    }
    await present(command, result, (await import('../features/review/words.ts')).describeReview);
  });
}
