import type { Command } from 'commander';
import { defineCommand } from '../define.ts';
import { type CommonFlags, present } from '../present.ts';

export function addReport(program: Command): void {
  const summary = 'Write the latest comparison or sweep as .html, .md or JUnit .xml';
  const command = defineCommand(program, 'report <file>', summary, [
    'report verdict.html',
    'report comment.md',
  ]);
  command.option('--id <id>', 'an earlier verdict or sweep').action(async (file: string) => {
    const { report } = await import('../../jobs/share/report.ts');
    const reported = await report({ ...command.optsWithGlobals<CommonFlags>(), file });
    await present(command, reported, ({ type, id, file: written }) => [
      { type: 'text', text: `Wrote the ${type} ${id} to ${written}.` },
      { type: 'next', command: 'mihenk view', why: 'see every case' },
    ]);
  });
}
