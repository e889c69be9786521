import { promptCalls } from '../../calls/call.ts';
import { InputError } from '../../errors.ts';
import { type ModelSettings, modelSettings } from '../../models/settings.ts';
import { type DryRun, withSession } from '../../project/session.ts';
import type { SelectCase } from '../case.ts';
import type { FacetsOf } from '../facets.ts';
import type { GroupOptions, GroupPlan } from './group.ts';
import { applyKinds, groupingPrompt, readKinds } from './model-prompt.ts';

/** Groups the plan's cases in place. Replies are stored, so an interrupted grouping resumes. */
export function groupByModel(plan: GroupPlan, options: GroupOptions, facetsOf: FacetsOf, at: string) {
  const settings = settingsOf(plan, options);
  return withSession(plan.project, options, '', async (session) => {
    const prompts = promptsOf(plan);
    await session.prepare(promptCalls(settings, plan.project, prompts));
    const replies = await session.ask(settings, prompts);
    const unusable: SelectCase[] = [];
    for (const [index, testCase] of plan.cases.entries()) {
      const reply = replies[index];
      const kinds = reply?.status === 'complete' ? readKinds(testCase, reply.text) : undefined;
      if (kinds) applyKinds(testCase, kinds, facetsOf, at);
      else unusable.push(testCase);
    }
    return { unusable, calls: session.calls() };
  });
}

export function estimateByModel(plan: GroupPlan, options: GroupOptions): Promise<DryRun> {
  const settings = settingsOf(plan, options);
  return withSession(plan.project, options, '', async (session) => ({
    dryRun: true,
    cases: plan.cases.length,
    repeats: 1,
    ...(await session.estimate(promptCalls(settings, plan.project, promptsOf(plan)))),
    notes: [],
  }));
}

function promptsOf({ cases, most }: GroupPlan) {
  return cases.map((testCase) => groupingPrompt(testCase, most));
}

function settingsOf({ project }: GroupPlan, { model = '', baseUrl }: GroupOptions): ModelSettings {
  const { variants } = project.settings;
  const named = Object.hasOwn(variants, model) ? variants[model] : { model };
  const parsed = modelSettings.strip().safeParse({ ...named, ...(baseUrl && { baseUrl }) });
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    throw new InputError(
      issue?.path[0] === 'baseUrl'
        ? `--base-url ${issue.message}.`
        : `"${model}" is neither a model, such as openai:gpt-5-mini, nor a variant that has one.`,
    );
  }
  if (parsed.data.model.startsWith('builtin:')) {
    throw new InputError(`${parsed.data.model} is no language model. Leave out --model to group offline.`);
  }
  return parsed.data;
}
