import { type Case, caseId, type Standing } from '../../cases/case.ts';
import { loadGraders } from '../../core/repeats.ts';
import { InputError } from '../../errors.ts';
import { checkLimits } from '../../project/check-limits.ts';
import { staleness, variantFrom } from '../../project/load-variant.ts';
import { openProject, type ProjectOptions, readSet } from '../../project/project.ts';
import { guardProject, shippedHints, variantFiles } from '../../project/variants.ts';
import { omissions } from '../../sources/variant/live.ts';
import type { Variant } from '../../sources/variant/variant.ts';
import { comparable, countLabels, HINTS, type LabelCounts } from '../../tasks/index.ts';
import { examples, shellWord } from '../../text/phrases.ts';
import { exposedCases } from '../holdout/looks.ts';

/** Templates are tried on this many cases. Rendering them all would take as long as a run. */
const CASES_RENDERED = 100;

export interface Checked extends LabelCounts {
  cases: Record<Standing, number>;
  /** Cases with no candidate or no label. */
  skipped: string[];
  variants: { name: string; source: string }[];
  /** What is allowed, but probably not meant. */
  warnings: string[];
}

/**
 * Validates the settings, the set, every variant and the holdout guard. It calls no model.
 *
 * @example
 * const { cases, warnings } = await check();
 */
export async function check(options: ProjectOptions = {}): Promise<Checked> {
  const project = openProject(options);
  checkLimits(project);
  const set = readSet(project);
  const labelled = comparable(set.cases);
  await guardProject(project, set);
  const exposed = exposedCases(project, set).map(caseId);
  if (exposed.length > 0) {
    throw new InputError(
      `The ledger shows that ${examples(exposed)} in the holdout has been run in the open, so it tests nothing. ` +
        `Give it up: mihenk holdout burn ${shellWord(exposed[0] ?? '')}`,
    );
  }
  await loadGraders(labelled, { ...project, grader: project.settings.grader });

  const variants: Checked['variants'] = [];
  const warnings: string[] = [];
  const stale: (string | undefined)[] = [];
  for (const name of Object.keys(project.settings.variants)) {
    const variant = await variantFrom(project, set, variantFiles(project, name));
    stale.push(staleness(variant.hints, variant.files.policies?.file, set));
    variant.check?.(labelled.filter(({ standing }) => standing !== 'holdout'));
    await tryOut(variant, labelled.slice(0, CASES_RENDERED));
    warnings.push(...omissions(variant.files, labelled));
    variants.push({ name, source: variant.description });
  }

  const shipped = shippedHints(project);
  if (shipped) stale.push(staleness(HINTS.read(shipped), shipped.file, set));
  const problem = stale.find(Boolean);
  if (problem) throw new InputError(problem);

  const cases = { train: 0, seen: 0, holdout: 0 };
  for (const { standing } of labelled) cases[standing]++;
  const taken = new Set(labelled);
  const skipped = set.cases.filter((testCase) => !taken.has(testCase)).map(caseId);
  return { cases, ...countLabels(set.cases), skipped, variants, warnings };
}

/** Renders the templates, and asks the model, without a call, whether it would take the request. */
async function tryOut(variant: Variant, cases: Case[]): Promise<void> {
  const { name, files } = variant;
  // A template has to work both for a case with a hint and for one without.
  const hinted = new Set(cases.filter((_, index) => index % 2 === 0).map(({ query }) => query));
  const withSome = variant.withHints({
    lineFor: (query) => (hinted.has(query) ? 'a hint' : null),
    queries: [...hinted],
    staleIn: () => [],
  });
  const [first] = cases.flatMap((testCase) => withSome.calls(testCase, 0));
  if (!first || !files.settings.model) return;
  const model = await first.modelRef.open();
  const why = await model.whyUnsupported?.(first.body);
  await model.close?.();
  if (why) throw new InputError(`The variant "${name}" cannot run as written: ${why}`);
}
