import type { Session } from '../../calls/session.ts';
import type { Case } from '../../cases/case.ts';
import type { PlannedComparison } from '../../core/plan.ts';
import { originOf } from '../../core/plan.ts';
import { InputError } from '../../errors.ts';
import { languageModelRef } from '../../models/model-ref.ts';
import { loadVariant, measurableCases, variantFrom } from '../../project/load-variant.ts';
import { planInProject } from '../../project/plan.ts';
import { openProject, type Project, readSet, setForVerdict } from '../../project/project.ts';
import { type CallOptions, type DryRun, withSession } from '../../project/session.ts';
import type { VariantFiles } from '../../sources/variant/files.ts';
import { rulesOf } from '../../sources/variant/rules.ts';
import type { Variant } from '../../sources/variant/variant.ts';

const MOST_RULES = 200;

export interface AblateOptions extends CallOptions {
  variant: string;
  /** Fixes the repeats. Default: as few as the stopping rule allows. */
  repeats?: number;
  /** Told the price before the first call. */
  onPlan?(plan: DryRun): void | Promise<void>;
}

/** A list item of the prompt or the system template, or the policies as a whole. */
export interface PromptPart {
  kind: 'rule' | 'policies';
  file: string;
  line?: number;
  text: string;
}

export interface AblationPlan {
  project: Project;
  session: Session;
  cases: Case[];
  parts: PromptPart[];
  /** One a part: the whole variant against the variant without it. */
  planned: PlannedComparison[];
}

export async function withAblation<Result>(
  options: AblateOptions,
  work: (plan: AblationPlan) => Promise<Result>,
): Promise<Result> {
  const project = openProject(options);
  const set = setForVerdict(project, readSet(project));
  const whole = await loadVariant(project, set, options.variant, options);
  const cuts = whole.recorded ? [] : cutsOf(whole.files);
  if (cuts.length === 0) {
    throw new InputError(
      `"${whole.name}" has no rules or policies to leave out. A rule is a list item ("- ..." or "1. ...") in its prompt or system template.`,
    );
  }
  if (cuts.length > MOST_RULES) {
    throw new InputError(
      `"${whole.name}" has ${cuts.length} list items, and at most ${MOST_RULES} can be left out in turn.`,
    );
  }
  const reduced: Variant[] = [];
  for (const { part, files } of cuts) {
    const name = `${whole.name} without ${part.file}${part.line ? `:${part.line}` : ''}`;
    const model = options.models?.[whole.name];
    reduced.push(
      await variantFrom(
        project,
        set,
        { ...files, name },
        model && languageModelRef(model, files.settings, name),
      ),
    );
  }
  const { cases } = measurableCases(set);
  const planned = await planInProject(project, set, { baseline: whole, candidates: reduced }, cases, {
    question: 'either',
    repeats: options.repeats,
  });
  return withSession(project, options, originOf(planned), (session) =>
    work({ project, session, cases, planned, parts: cuts.map(({ part }) => part) }),
  );
}

function cutsOf(files: VariantFiles): { part: PromptPart; files: VariantFiles }[] {
  const rules = (['system', 'prompt'] as const).flatMap((which) => {
    const template = files[which];
    if (!template) return [];
    return rulesOf(template.text).map(({ line, text, without }) => ({
      part: { kind: 'rule' as const, file: template.file, line, text },
      files: { ...files, [which]: { ...template, text: without } },
    }));
  });
  if (!files.policies) return rules;
  const part: PromptPart = { kind: 'policies', file: files.policies.file, text: 'the policies' };
  return [...rules, { part, files: { ...files, policies: undefined } }];
}
