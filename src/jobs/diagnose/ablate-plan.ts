import { rulesOf } from '../../diagnose/rules.ts';
import { InputError } from '../../errors.ts';
import type { Case } from '../../golden/schema.ts';
import { openProject, readSet } from '../../project/project.ts';
import type { VariantFiles } from '../../variants/files.ts';
import type { Variant } from '../../variants/variant.ts';
import { type Contest, identityOf, planContests } from '../compare/contest.ts';
import type { DryRun } from '../dry-run.ts';
import { loadVariant, measurableCases, variantFrom } from '../load-variant.ts';
import { type CallOptions, type Session, withSession } from '../session.ts';

const MOST_RULES = 200;

export interface AblateOptions extends CallOptions {
  variant: string;
  /** Fixes the repeats. Default: as few as the stopping rule allows. */
  repeats?: number;
  /** Told the price before the first call. */
  onPlan?(plan: DryRun): void | Promise<void>;
}

/** A list item of the prompt or the system template, or the policies as a whole. */
export interface Part {
  kind: 'rule' | 'policies';
  file: string;
  line?: number;
  text: string;
}

export interface AblationPlan {
  session: Session;
  cases: Case[];
  parts: Part[];
  /** One a part: the whole variant against the variant without it. */
  contests: Contest[];
}

export async function withAblation<Result>(
  options: AblateOptions,
  work: (plan: AblationPlan) => Promise<Result>,
): Promise<Result> {
  const project = openProject(options);
  const set = readSet(project);
  const whole = await loadVariant(project, set, options.variant, options);
  const cuts = whole.kind === 'asking' ? cutsOf(whole.files) : [];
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
    reduced.push(await variantFrom(project, set, { ...files, name }, options.models?.[whole.name]));
  }
  const { cases } = measurableCases(set);
  const contests = planContests(whole, reduced, cases, {
    question: 'either',
    rule: project.settings.verdict,
    repeats: options.repeats,
  });
  return withSession(project, options, (session) => {
    session.origin = identityOf(contests);
    return work({ session, cases, contests, parts: cuts.map(({ part }) => part) });
  });
}

function cutsOf(files: VariantFiles): { part: Part; files: VariantFiles }[] {
  const rules = (['system', 'prompt'] as const).flatMap((which) => {
    const template = files[which];
    if (!template) return [];
    return rulesOf(template.text).map(({ line, text, without }) => ({
      part: { kind: 'rule' as const, file: template.file, line, text },
      files: { ...files, [which]: { ...template, text: without } },
    }));
  });
  if (!files.policies) return rules;
  const part: Part = { kind: 'policies', file: files.policies.file, text: 'the policies' };
  return [...rules, { part, files: { ...files, policies: undefined } }];
}
