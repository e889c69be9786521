import type { Command } from 'commander';
import { addSpendingFlags, withCalls } from './call-flags.ts';
import { defineCommand, numberFlag, present } from './command.ts';

export function addImprove(program: Command): void {
  const command = defineCommand(
    program,
    'improve <variant>',
    'Look for edits to a prompt, and keep them only if they prove better',
    ['improve baseline', 'improve baseline --proposer openai:gpt-5 --max-calls 1000'],
  )
    .option('--proposer <model>', 'writes rules from the errors: a model, a module, or a variant')
    .option('--max-calls <n>', 'fit the search and its verdict into this many calls', numberFlag);
  addSpendingFlags(command).action(
    async (variant: string, { proposer, maxCalls }: { proposer?: string; maxCalls?: number }) => {
      const { improve } = await import('../jobs/improve/improve.ts');
      const { describeImprovement } = await import('../report/improve.ts');
      const result = await withCalls(command, (options, say) =>
        improve({ ...options, variant, proposer, maxCalls, onStep: say }),
      );
      await present(command, result, describeImprovement);
    },
  );
}
