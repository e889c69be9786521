import { Argument, type Command } from 'commander';
import { defineCommand, numberFlag } from './define.ts';
import { type CommonFlags, present } from './present.ts';

const VIEWS = ['verdict', 'label', 'audit', 'variants', 'sweeps', 'history', 'holdout'];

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
    .option('--port <n>', 'the port on 127.0.0.1 (default: any free one)', numberFlag)
    .option('--by <name>', "who is recorded with each label (default: git's user name)")
    .option('--no-open', 'print the address, and start no browser');

  command.action(async (view: string | undefined) => {
    const { dir, port, by, open, json } = command.optsWithGlobals<Flags>();
    const { serveWorkbench } = await import('../server/serve.ts');
    const workbench = await serveWorkbench({ dir, port, by });
    process.once('SIGINT', workbench.close).once('SIGTERM', workbench.close);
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
