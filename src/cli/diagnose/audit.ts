import type { Command } from 'commander';
import { defineCommand } from '../define.ts';
import { type CommonFlags, present } from '../present.ts';

export function addAudit(program: Command): void {
  const command = defineCommand(program, 'audit', 'Find inconsistent and doubtful labels; no model call', [
    'audit',
    'audit --all',
  ]).option('--all', 'list every finding, not only the first few');

  command.action(async ({ all }: { all?: boolean }) => {
    const { audit } = await import('../../jobs/diagnose/audit.ts');
    const { describeAudit } = await import('../../report/diagnose/audit.ts');
    const result = await audit({ dir: command.optsWithGlobals<CommonFlags>().dir });
    await present(command, result, () => describeAudit(result, all ? Infinity : undefined));
  });
}
