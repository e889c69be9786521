import { InputError } from '../errors.ts';
import { caseId, countAssertions, hasAssertions } from '../golden/cases.ts';
import { parsePolicies } from '../golden/policies.ts';
import type { Case, Standing } from '../golden/schema.ts';
import { checkLimits } from '../project/check-limits.ts';
import { openProject, type ProjectOptions, readSet } from '../project/project.ts';
import { guardProject, shippedPolicies, variantFiles } from '../project/variants.ts';
import { examples, shellWord } from '../text/phrases.ts';
import { omissions } from '../variants/omissions.ts';
import type { AskingVariant } from '../variants/variant.ts';
import { loadChecks } from './grade.ts';
import { exposedCases } from './holdout/looks.ts';
import { staleness, variantFrom } from './load-variant.ts';

/** Templates are tried on this many cases. Rendering them all would take as long as a run. */
const CASES_RENDERED = 100;

export interface Checked {
  cases: Record<Standing, number>;
  assertions: { accept: number; reject: number };
  unlabelled: number;
  /** Cases with no candidate or no label. */
  skipped: string[];
  variants: { name: string; source: string }[];
  /** What is allowed, but probably not meant. */
  warnings: string[];
}

/** Validates the settings, the set, every variant and the holdout guard. It calls no model. */
export async function check(options: ProjectOptions = {}): Promise<Checked> {
  const project = openProject(options);
  checkLimits(project);
  const set = readSet(project);
  const labelled = set.cases.filter(hasAssertions);
  await guardProject(project, set);
  const exposed = exposedCases(project, set).map(caseId);
  if (exposed.length > 0) {
    throw new InputError(
      `The ledger shows that ${examples(exposed)} in the holdout has been run in the open, so it tests nothing. ` +
        `Give it up: mihenk holdout burn ${shellWord(exposed[0] ?? '')}`,
    );
  }
  await loadChecks(project, labelled);

  const variants: Checked['variants'] = [];
  const warnings: string[] = [];
  const stale: (string | undefined)[] = [];
  for (const name of Object.keys(project.settings.variants)) {
    const variant = await variantFrom(project, set, variantFiles(project, name));
    stale.push(staleness(variant.policies, variant.files.policies?.file, set));
    if (variant.kind === 'recorded') {
      const open = labelled.filter(({ standing }) => standing !== 'holdout');
      for (const recording of variant.recordings) recording.decide(open);
    } else {
      await tryOut(variant, labelled.slice(0, CASES_RENDERED));
    }
    warnings.push(...omissions(variant.files, labelled));
    variants.push({ name, source: variant.source });
  }

  const shipped = shippedPolicies(project);
  if (shipped) stale.push(staleness(parsePolicies(shipped.text, shipped.file), shipped.file, set));
  const problem = stale.find(Boolean);
  if (problem) throw new InputError(problem);

  const cases = { train: 0, seen: 0, holdout: 0 };
  const labels = { accept: 0, reject: 0, unlabelled: 0 };
  for (const found of set.cases) {
    if (hasAssertions(found)) cases[found.standing]++;
    const counts = countAssertions(found);
    for (const key of ['accept', 'reject', 'unlabelled'] as const) labels[key] += counts[key];
  }
  const { unlabelled, ...assertions } = labels;
  const skipped = set.cases.filter((found) => !hasAssertions(found)).map(caseId);
  return { cases, assertions, unlabelled, skipped, variants, warnings };
}

/** Renders the templates, and asks the model, without a call, whether it would take the request. */
async function tryOut({ name, files, parts, responder }: AskingVariant, cases: Case[]): Promise<void> {
  const [first] = cases.flatMap((found, index) => parts(found, index % 2 === 0 ? 'a policy' : null, 0));
  if (!first || !files.settings.model) return;
  const model = await responder.open();
  const objection = await model.whyUnsupported?.(first.request);
  await model.close?.();
  if (objection) throw new InputError(`The variant "${name}" cannot run as written: ${objection}`);
}
