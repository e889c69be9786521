import { type Command, Option } from 'commander';
import { addCallFlags, presentOrDryRun, withCalls } from './call-flags.ts';
import { defineCommand, numberFlag, present } from './command.ts';

export function addGroup(program: Command): void {
  const command = defineCommand(
    program,
    'group [queries...]',
    "Split each case's products into lettered groups",
    ['group', 'group yoğurt --redo --groups 12', 'group --model openai:gpt-5-mini --dry-run'],
  )
    .option('--groups <n>', 'the most kinds in a case; facets add to it (default: 8)', numberFlag)
    .option('--redo', 'also regroup the groups that have no answer yet, under new letters')
    .option('--model <name>', "group with this model, or with this variant's (default: offline)")
    .option('--base-url <url>', "the model's address");
  addCallFlags(command).action(async (cases: string[]) => {
    const { estimateGroup, group } = await import('../search/group/group.ts');
    const { describeGroup } = await import('../search/group/words.ts');
    const { dryRun, ...flags } = command.optsWithGlobals();
    const job = dryRun ? estimateGroup : group;
    // Offline there is nothing to keep, so Ctrl-C should stop it at once.
    const result = flags.model
      ? await withCalls<Awaited<ReturnType<typeof job>>>(command, (calls) =>
          job({ ...flags, ...calls, cases }),
        )
      : await job({ ...flags, cases });
    await presentOrDryRun(command, result, (done) => describeGroup(done, cases.length > 0));
  });
}

export function addLabel(program: Command): void {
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
      if (flags.review) return (await import('./settle.ts')).settleEach(command, cases);
      const options = { ...flags, cases };
      const report = await import('../search/label/words.ts');
      if (outgoing !== undefined) {
        const { exportQuestions } = await import('../search/label/sheets.ts');
        const result = await exportQuestions({ ...options, file: outgoing });
        await present(command, result, report.describeQuestionsExported);
      } else if (incoming !== undefined) {
        const { importAnswers } = await import('../search/label/sheets.ts');
        await present(
          command,
          await importAnswers({ ...flags, file: incoming }),
          report.describeAnswersImported,
        );
      } else if (answer !== undefined) {
        const { label } = await import('../search/label/label.ts');
        await present(command, await label({ ...options, answer }), report.describeLabel);
      } else {
        const { interview } = await import('./interview.ts');
        const screen = flags.json ? process.stderr : process.stdout;
        await present(command, await interview(options, screen), report.describeLabel);
      }
    });
}

const sizeFlag = (text: string) =>
  text.endsWith('%') ? numberFlag(text.slice(0, -1)) / 100 : numberFlag(text);

export function addSplit(program: Command): void {
  defineCommand(program, 'split', 'Set some cases aside, to confirm a gain on later', [
    'split',
    'split --holdout 0.3 --seed 7',
    'split --holdout 22',
  ])
    .option('--holdout <size>', 'a share of all cases, or a count (default: 0.25)', sizeFlag)
    .option('--seed <n>', 'the seed of the draw (default: 0)', numberFlag)
    .action(async (_flags, command: Command) => {
      const { split } = await import('../features/split/split.ts');
      const { describeSplit } = await import('../features/split/words.ts');
      await present(command, await split(command.optsWithGlobals()), describeSplit);
    });
}

export function addPolicies(program: Command): void {
  defineCommand(program, 'policies', "Write the train cases' decisions as lines for the prompt", [
    'policies',
  ]).action(async (_flags, command: Command) => {
    const { writePolicies } = await import('../search/policies/write-policies.ts');
    const { describePolicies } = await import('../search/policies/words.ts');
    await present(command, await writePolicies(command.optsWithGlobals()), describePolicies);
  });
}
