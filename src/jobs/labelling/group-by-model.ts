import { InputError } from '../../errors.ts';
import type { FacetsOf } from '../../golden/facets.ts';
import { applyKinds, groupingPrompt, readKinds } from '../../golden/group/by-model.ts';
import type { SelectCase } from '../../golden/schema.ts';
import { type ModelSettings, modelSettings } from '../../models/settings.ts';
import { askModel, modelCalls } from '../ask-model.ts';
import type { DryRun } from '../dry-run.ts';
import { withSession } from '../session.ts';
import type { GroupOptions, GroupPlan } from './group.ts';

/** Groups the plan's cases in place. Replies are stored, so an interrupted grouping resumes. */
export function groupByModel(plan: GroupPlan, options: GroupOptions, facetsOf: FacetsOf, at: string) {
  const settings = settingsOf(plan, options);
  return withSession(plan.project, options, async (session) => {
    const prompts = promptsOf(plan);
    await session.prepare(modelCalls(session, settings, prompts));
    const replies = await askModel(session, settings, prompts);
    const unusable: SelectCase[] = [];
    for (const [index, found] of plan.cases.entries()) {
      const reply = replies[index];
      const kinds = reply?.status === 'complete' ? readKinds(found, reply.text) : undefined;
      if (kinds) applyKinds(found, kinds, facetsOf, at);
      else unusable.push(found);
    }
    return { unusable, calls: session.calls() };
  });
}

export function estimateByModel(plan: GroupPlan, options: GroupOptions): Promise<DryRun> {
  const settings = settingsOf(plan, options);
  return withSession(plan.project, options, async (session) => ({
    dryRun: true,
    cases: plan.cases.length,
    repeats: 1,
    ...(await session.estimate(modelCalls(session, settings, promptsOf(plan)))),
    notes: [],
  }));
}

function promptsOf({ cases, most }: GroupPlan) {
  return cases.map((found) => groupingPrompt(found, most));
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
