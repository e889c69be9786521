import type { Command } from 'commander';
import { defineCommand } from '../define.ts';
import { type CommonFlags, present } from '../present.ts';

export function addHistory(program: Command): void {
  const command = defineCommand(
    program,
    'history [id]',
    "Score past verdicts again under today's labels; no model call",
    ['history', 'history 3fK9aQx1Zb'],
  );

  command.action(async (id: string | undefined) => {
    const { history } = await import('../../jobs/diagnose/history.ts');
    const { describeHistory } = await import('../../report/diagnose/history.ts');
    await present(
      command,
      await history({ dir: command.optsWithGlobals<CommonFlags>().dir, id }),
      describeHistory,
    );
  });
}
