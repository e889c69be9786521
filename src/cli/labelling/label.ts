import { type Command, Option } from 'commander';
import { defineCommand, numberFlag } from '../define.ts';
import { present } from '../present.ts';

export function labelCommand(program: Command): void {
  defineCommand(program, 'label [queries...]', 'Answer, for each case, which groups belong', [
    'label',
    'label noodle --answer "A B" --reason "single packs only"',
    'label --ask multipack',
    'label --review',
    'label --export questions.xlsx',
    'label --import questions.xlsx --by Deniz',
    'label --second --by Deniz',
  ])
    .option('--answer <text>', 'answer without a terminal: letters, all, none, keep or skip')
    .option('--ask <facet>', 'ask about one facet in each case where it was buried')
    .addOption(
      new Option('--review', "settle the audit's findings one by one").conflicts([
        'answer',
        'ask',
        'second',
        'export',
        'import',
      ]),
    )
    .option('--second', 'let a second person answer a sample blind, and report the agreement')
    .option('--sample <n>', 'the cases in that sample (default: 20)', numberFlag)
    .option('--all', 'also go through the answered cases')
    .option('--by <name>', "who answers (default: git's user name, or the system's)")
    .option('--reason <text>', 'recorded with each answer')
    .addOption(new Option('--export <file>', 'write the questions to a spreadsheet').conflicts('answer'))
    .addOption(new Option('--import <file>', 'read the answers from one').conflicts(['answer', 'export']))
    .option('--encoding <name>', "that sheet's encoding (default: utf-8)")
    .option('--overwrite', 'let --export replace a file, or --import replace newer answers')
    .action(async (cases: string[], _flags, command: Command) => {
      const { answer, export: outgoing, import: incoming, ...flags } = command.optsWithGlobals();
      if (flags.review) return (await import('../diagnose/review.ts')).review(command, cases);
      const options = { ...flags, cases };
      const report = await import('../../report/labelling/label.ts');
      if (outgoing !== undefined) {
        const { exportQuestions } = await import('../../jobs/labelling/sheets.ts');
        const result = await exportQuestions({ ...options, file: outgoing });
        await present(command, result, report.describeQuestionsExported);
      } else if (incoming !== undefined) {
        const { importAnswers } = await import('../../jobs/labelling/sheets.ts');
        await present(
          command,
          await importAnswers({ ...flags, file: incoming }),
          report.describeAnswersImported,
        );
      } else if (answer !== undefined) {
        const { label } = await import('../../jobs/labelling/label.ts');
        await present(command, await label({ ...options, answer }), report.describeLabel);
      } else {
        const { interview } = await import('./interview.ts');
        const screen = flags.json ? process.stderr : process.stdout;
        await present(command, await interview(options, screen), report.describeLabel);
      }
    });
}
