import { Argument, type Command, Option } from 'commander';
import { type CommonFlags, defineCommand, numberFlag, present } from './command.ts';

const VIEWS = ['verdict', 'review', 'label', 'audit', 'variants', 'sweeps', 'history', 'holdout', 'import'];

interface Flags extends CommonFlags {
  port?: number;
  by?: string;
  open: boolean;
}

export function addView(program: Command): void {
  const command = defineCommand(program, 'view', 'Open the workbench in a browser', [
    'view',
    'view label --by Deniz',
    'view --port 4800 --no-open',
  ])
    .addArgument(new Argument('[view]', 'the view to start in').choices(VIEWS))
    .option('--port <n>', 'the port on 127.0.0.1 (default: the last one, or any free one)', numberFlag)
    .option('--by <name>', "who is recorded with each label (default: git's user name)")
    .option('--no-open', 'print the address, and start no browser');

  command.action(async (view: string | undefined) => {
    const { dir, port, by, open, json } = command.optsWithGlobals<Flags>();
    const { serveWorkbench } = await import('../server/serve.ts');
    const workbench = await serveWorkbench({ dir, port, by });
    process.on('SIGINT', workbench.close).on('SIGTERM', workbench.close);
    const url = view ? `${workbench.url}#/${view}` : workbench.url;
    await present(command, { url }, () => [
      { type: 'heading', text: 'The workbench is ready' },
      { type: 'verbatim', text: url },
      {
        type: 'text',
        tone: 'quiet',
        text: 'The address works on this computer only, until you press Ctrl-C.',
      },
    ]);
    if (open && !json && process.stdout.isTTY) await openBrowser(url);
  });
}

async function openBrowser(url: string): Promise<void> {
  const { spawn } = await import('node:child_process');
  const { platform } = process;
  const opener = platform === 'darwin' ? 'open' : platform === 'win32' ? 'explorer' : 'xdg-open';
  // Where there is no opener, the printed address serves.
  spawn(opener, [url], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}

export function addReport(program: Command): void {
  const summary = 'Write the latest comparison or sweep as .html, .md or JUnit .xml';
  const command = defineCommand(program, 'report <file>', summary, [
    'report verdict.html',
    'report comment.md',
  ]);
  command.option('--id <id>', 'an earlier verdict or sweep').action(async (file: string) => {
    const { report } = await import('../features/report/report.ts');
    const reported = await report({ ...command.optsWithGlobals<CommonFlags>(), file });
    await present(command, reported, ({ type, id, file: written }) => [
      { type: 'text', text: `Wrote the ${type} ${id} to ${written}.` },
      { type: 'next', command: 'mihenk view', why: 'see every case' },
    ]);
  });
}

export function addComment(program: Command): void {
  const summary = 'Keep a Markdown report as one comment on a GitHub pull request';
  const command = defineCommand(program, 'comment <file>', summary, ['comment comment.md --pull-request 12'])
    .requiredOption('--pull-request <number>', "the pull request's number", numberFlag)
    .option('--key <name>', 'tells apart several reports on one pull request');
  command.action(async (file: string, flags: { pullRequest: number; key?: string }) => {
    const { comment } = await import('../features/report/comment.ts');
    await present(command, await comment({ ...flags, file }), ({ action, url }) => [
      { type: 'text', text: `The comment was ${action}: ${url}` },
    ]);
  });
}

export function addMerge(program: Command): void {
  const summary = "Resolve git's conflicts in the set, the policies and the ledger";
  const command = defineCommand(program, 'merge', summary, ['merge', 'merge --prefer theirs']).addOption(
    new Option('--prefer <branch>', 'whose label to take where they disagree').choices(['ours', 'theirs']),
  );
  command.action(async () => {
    const { merge } = await import('../features/merge/merge.ts');
    const { describeSetMerge } = await import('../features/merge/words.ts');
    await present(command, await merge(command.optsWithGlobals()), describeSetMerge);
  });
}
