import type { Command } from 'commander';
import { defineCommand, numberFlag } from '../define.ts';
import { present } from '../present.ts';

export function addComment(program: Command): void {
  const summary = 'Keep a Markdown report as one comment on a GitHub pull request';
  const command = defineCommand(program, 'comment <file>', summary, ['comment comment.md --pull-request 12'])
    .requiredOption('--pull-request <number>', "the pull request's number", numberFlag)
    .option('--key <name>', 'tells apart several reports on one pull request');
  command.action(async (file: string, flags: { pullRequest: number; key?: string }) => {
    const { comment } = await import('../../jobs/share/comment.ts');
    await present(command, await comment({ ...flags, file }), ({ action, url }) => [
      { type: 'text', text: `The comment was ${action}: ${url}` },
    ]);
  });
}
