import type { Command } from 'commander';
import { defineCommand } from '../define.ts';
import { present } from '../present.ts';

export function policiesCommand(program: Command): void {
  defineCommand(program, 'policies', "Write the train cases' decisions as lines for the prompt", [
    'policies',
  ]).action(async (_flags, command: Command) => {
    const { writePolicies } = await import('../../jobs/labelling/policies.ts');
    const { describePolicies } = await import('../../report/labelling/policies.ts');
    await present(command, await writePolicies(command.optsWithGlobals()), describePolicies);
  });
}
