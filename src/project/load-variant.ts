import { type Case, caseId, type GoldenSet, openCases } from '../cases/case.ts';
import { InputError } from '../errors.ts';
import { languageModelRef, type ModelRef } from '../models/model-ref.ts';
import type { VariantFiles } from '../sources/variant/files.ts';
import { omissions } from '../sources/variant/live.ts';
import { makeVariant, type Variant } from '../sources/variant/variant.ts';
import type { Hints } from '../tasks/common/hints.ts';
import { comparable, hasAssertions, itemsOf, pickedLabels, tasksOf, withFairLabels } from '../tasks/index.ts';
import { count, examples } from '../text/phrases.ts';
import { queriesRun } from './ledger.ts';
import type { EntryOf } from './ledger-entries.ts';
import type { Project } from './project.ts';
import type { CallOptions } from './session.ts';
import { guardVariant, variantFiles } from './variants.ts';

const FEWEST_TO_SPLIT = 20;

type Options = Pick<CallOptions, 'models' | 'onWarning'>;

/** A variant by name, or as `name@revision` from git, once it has passed the holdout guard. */
export async function loadVariant(
  project: Project,
  set: GoldenSet,
  name: string,
  options: Options = {},
): Promise<Variant> {
  const files = name.includes('@')
    ? (await import('./revision.ts')).variantFilesAt(project, name)
    : variantFiles(project, name);
  return guardedVariant(project, set, files, options);
}

/** A variant from its files, once they have passed the holdout guard. */
export async function guardedVariant(
  project: Project,
  set: GoldenSet,
  files: VariantFiles,
  options: Options,
): Promise<Variant> {
  const { name } = files;
  await guardVariant(project, set, files);
  const model = options.models?.[name];
  const variant = await variantFrom(
    project,
    set,
    files,
    model && languageModelRef(model, files.settings, name),
  );
  const stale = !files.fromRevision && staleness(variant.hints, files.policies?.file, set);
  const warnings = [...(variant.warnings ?? []), ...(stale ? [stale] : []), ...omissions(files, set.cases)];
  for (const warning of warnings) options.onWarning?.(warning);
  return { ...variant, warnings };
}

/** A variant from files that have passed the guard. A job may have changed their settings or text. */
export function variantFrom(
  { env }: Project,
  set: GoldenSet,
  files: VariantFiles,
  modelRef?: ModelRef,
): Promise<Variant> {
  return makeVariant(files, { env, modelRef, cases: set.cases, columns: files.prompt && columnsOf(set) });
}

function columnsOf(set: GoldenSet): string[] {
  const columns = new Set<string>();
  for (const testCase of set.cases) {
    for (const { fields } of [testCase, ...itemsOf(testCase)]) {
      for (const column in fields) columns.add(column);
    }
  }
  return [...columns];
}

/** Says how a variant's hints differ from today's labels, if they do. */
export function staleness(hints: Hints | undefined, file: string | undefined, set: GoldenSet) {
  const terms = hints?.staleIn(set) ?? [];
  if (terms.length === 0) return undefined;
  return `${file} no longer matches the labels of ${examples(terms)}. Run: mihenk policies`;
}

/** A case that has been run can never be held out, so the time to split is before the first run. */
export function suggestSplit(project: Project, set: GoldenSet, { onWarning }: Options): void {
  if (set.cases.some(({ split, standing }) => split || standing !== 'train')) return;
  if (set.cases.filter(hasAssertions).length < FEWEST_TO_SPLIT || queriesRun(project.ledgerPath).size > 0)
    return;
  onWarning?.(
    'The set has no holdout, and a case that has been run can never enter one. To keep some aside, first run: mihenk split',
  );
}

/** The train and seen cases that can be scored, and the ids of those that cannot. */
export function measurableCases(set: GoldenSet): { cases: Case[]; skipped: string[] } {
  const open = openCases(set);
  const cases = withFairLabels(open).filter(hasAssertions);
  if (cases.length === 0) {
    const commands = [
      ...tasksOf(open).flatMap(({ setUp }) => setUp?.labelling?.command ?? []),
      'mihenk import',
    ];
    throw new InputError(
      (open.some(pickedLabels)
        ? "A review's labels are only where two variants differed, so they cannot measure one by itself. "
        : `There is nothing to measure: no label among ${count(open.length, 'train case')}. `) +
        `Add labels with \`${commands.join('` or `')}\`. \`mihenk compare\` needs none.`,
    );
  }
  return { cases, skipped: skippedCases(set, cases) };
}

/** The same for a comparison, which also takes cases that have no labels yet. */
export function comparableCases(set: GoldenSet): { cases: Case[]; skipped: string[] } {
  const cases = comparable(openCases(set));
  if (cases.length === 0)
    throw new InputError(
      'There is nothing to compare: no train case has anything in it. Add some with `mihenk import`.',
    );
  return { cases, skipped: skippedCases(set, cases) };
}

export function skippedCases(set: GoldenSet, taken: Case[] = openCases(set).filter(hasAssertions)): string[] {
  const ids = new Set(taken.map(caseId));
  return openCases(set)
    .map(caseId)
    .filter((id) => !ids.has(id));
}

/** The names of a verdict's variants whose prompt, settings or files are no longer what it measured. */
export async function editedSince(
  project: Project,
  set: GoldenSet,
  entry: EntryOf<'verdict'>,
): Promise<string[]> {
  const edited = new Set<string>();
  for (const { name, fingerprint } of [entry.baseline, entry.candidate]) {
    if (!Object.hasOwn(project.settings.variants, name)) continue;
    try {
      if ((await variantFrom(project, set, variantFiles(project, name))).fingerprint !== fingerprint)
        edited.add(name);
    } catch (error) {
      // A report may be written where the variant's files or keys are not.
      if (!(error instanceof InputError)) throw error;
    }
  }
  return [...edited];
}
