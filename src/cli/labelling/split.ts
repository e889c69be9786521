import type { Command } from 'commander';
import { defineCommand, numberFlag } from '../define.ts';
import { present } from '../present.ts';

const sizeFlag = (text: string) =>
  text.endsWith('%') ? numberFlag(text.slice(0, -1)) / 100 : numberFlag(text);

export function splitCommand(program: Command): void {
  defineCommand(program, 'split', 'Give each new case a side, train or holdout, for good', [
    'split',
    'split --holdout 0.3 --seed 7',
    'split --holdout 22',
  ])
    .option('--holdout <size>', 'a share of all cases, or a count (default: 0.25)', sizeFlag)
    .option('--seed <n>', 'the seed of the draw (default: 0)', numberFlag)
    .action(async (_flags, command: Command) => {
      const { split } = await import('../../jobs/labelling/split.ts');
      const { describeSplit } = await import('../../report/labelling/split.ts');
      await present(command, await split(command.optsWithGlobals()), describeSplit);
    });
}
