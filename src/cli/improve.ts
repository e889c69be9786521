import type { Command } from 'commander';
import type { CallFlags } from './call-flags.ts';
import { addCallFlags, presentOrDryRun, withCalls } from './call-flags.ts';
import { defineCommand, numberFlag } from './command.ts';

export function addImprove(program: Command): void {
  const command = defineCommand(
    program,
    'improve <variant>',
    'Look for edits to a prompt, and keep them only if they prove better',
    ['improve baseline', 'improve baseline --proposer openai:gpt-5 --max-calls 1000'],
  )
    .option('--proposer <model>', 'writes rules from the errors: a model, a module, or a variant')
    .option('--max-calls <n>', 'fit the search and its verdict into this many calls', numberFlag);
  addCallFlags(command).action(
    async (
      variant: string,
      { proposer, maxCalls, dryRun }: CallFlags & { proposer?: string; maxCalls?: number },
    ) => {
      const { improve, estimateImprove } = await import('../features/improve/improve.ts');
      const { describeImprovement } = await import('../features/improve/words.ts');
      const result = await withCalls(command, async (options, onStep) =>
        (dryRun ? estimateImprove : improve)({ ...options, variant, proposer, maxCalls, onStep }),
      );
      await presentOrDryRun(command, result, describeImprovement);
    },
  );
}
