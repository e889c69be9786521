import { InputError } from '../errors.ts';
import { caseId, countAssertions, hasAssertions } from '../golden/cases.ts';
import { parsePolicies } from '../golden/policies.ts';
import type { Standing } from '../golden/schema.ts';
import { checkLimits } from '../project/check-limits.ts';
import { openProject, type ProjectOptions, readSet } from '../project/project.ts';
import { guardProject, shippedPolicies, variantFiles } from '../project/variants.ts';
import { loadChecks } from './grade.ts';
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
}

/** Validates the settings, the set, every variant and the holdout guard. It calls no model. */
export async function check(options: ProjectOptions = {}): Promise<Checked> {
  const project = openProject(options);
  checkLimits(project);
  const set = readSet(project);
  const labelled = set.cases.filter(hasAssertions);
  await guardProject(project, set);
  await loadChecks(project, labelled);

  const variants: Checked['variants'] = [];
  const stale: (string | undefined)[] = [];
  for (const name of Object.keys(project.settings.variants)) {
    const variant = await variantFrom(project, set, variantFiles(project, name));
    stale.push(staleness(variant.policies, variant.files.policies?.file, set));
    if (variant.kind === 'recorded') {
      const open = labelled.filter(({ standing }) => standing !== 'holdout');
      for (const recording of variant.recordings) recording.decide(open);
    } else {
      for (const [index, found] of labelled.slice(0, CASES_RENDERED).entries()) {
        variant.parts(found, index % 2 === 0 ? 'a policy' : null, 0);
      }
    }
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
  return { cases, assertions, unlabelled, skipped, variants };
}
