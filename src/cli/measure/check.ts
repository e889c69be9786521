import type { Command } from 'commander';
import { defineCommand } from '../define.ts';
import { type CommonFlags, present } from '../present.ts';

export function addCheck(program: Command): void {
  const command = defineCommand(
    program,
    'check',
    'Validate the project and the holdout guard; calls no model',
    ['check'],
  );
  command.action(async () => {
    const { check } = await import('../../jobs/check.ts');
    const { describeCheck } = await import('../../report/measure/check.ts');
    await present(command, await check(command.optsWithGlobals<CommonFlags>()), describeCheck);
  });
}
