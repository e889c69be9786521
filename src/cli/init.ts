import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { InitOptions } from '../features/init/init.ts';
import { defineCommand, present } from './command.ts';

export function addInit(program: Command): void {
  defineCommand(program, 'init [folder]', 'Start a project, or copy an example that runs offline', [
    'init',
    'init shop --example grocery',
  ])
    .option('--example <name>', 'tickets (classes), grocery (picking products) or support (short answers)')
    .action(async (folder: string | undefined, _, command: Command) => {
      const [{ init }, { describeInit }] = await Promise.all([
        import('../features/init/init.ts'),
        import('../features/init/words.ts'),
      ]);
      const { dir = '.', example } = command.optsWithGlobals<InitOptions>();
      await present(command, await init({ dir: resolve(dir, folder ?? '.'), example }), describeInit);
    });
}
