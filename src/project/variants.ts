import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Case, type GoldenSet, holdoutCases } from '../cases/case.ts';
import { InputError } from '../errors.ts';
import { readText, shownPath } from '../files/read-text.ts';
import { readVariantFiles, type VariantFiles } from '../sources/variant/files.ts';
import type { TextFile } from '../text/liquid.ts';
import { examples } from '../text/phrases.ts';
import { guardedTexts, ownText } from './guard-text.ts';
import { readLedger } from './ledger.ts';
import { type Project, SETTINGS_FILE } from './project.ts';

export function variantFiles(
  { dir, settings }: Pick<Project, 'dir' | 'settings'>,
  name: string,
): VariantFiles {
  const names = Object.keys(settings.variants);
  const variant = names.includes(name) && settings.variants[name];
  if (variant) return readVariantFiles(name, variant, dir);
  throw new InputError(
    names.length > 0
      ? `There is no variant "${name}". ${SETTINGS_FILE} has ${examples(names, 12)}.`
      : `There is no ${SETTINGS_FILE} with variants here. Start one with \`mihenk init\`.`,
  );
}

/** Fails if anything that the variant reads gives a holdout case away. */
export async function guardVariant(
  { ledgerPath }: Project,
  set: GoldenSet,
  files: VariantFiles,
): Promise<void> {
  if (holdoutCases(set).length === 0) return;
  const { guardHoldout } = await import('./guard.ts');
  const waived = readLedger(ledgerPath, 'waive').map(({ text }) => text);
  await guardHoldout({
    set,
    waived,
    texts: guardedTexts(files),
    hintFiles: files.policies ? [files.policies] : [],
  });
}

/** policies.json, which production may read even when no variant names it. */
export function shippedHints({ dir }: Project): TextFile | undefined {
  const path = join(dir, 'policies.json');
  return existsSync(path) ? { file: shownPath(path), text: readText(path) } : undefined;
}

/** Fails if any variant, or policies.json, gives a holdout case away. */
export async function guardProject(project: Project, set: GoldenSet): Promise<void> {
  for (const name of Object.keys(project.settings.variants))
    await guardVariant(project, set, variantFiles(project, name));
  const shipped = shippedHints(project);
  if (shipped) await (await import('./guard.ts')).guardHoldout({ set, texts: [], hintFiles: [shipped] });
}

/** The cases that the candidate's texts name or quote in a line that the baseline's lack. */
export async function casesNamedByChange(
  set: GoldenSet,
  cases: Case[],
  baseline: VariantFiles | undefined,
  candidate: VariantFiles,
): Promise<Set<Case>> {
  const linesOf = async (files: VariantFiles) => {
    const texts = await Promise.all(guardedTexts(files).map(ownText));
    return texts.flatMap((text) => text.split('\n')).map((line) => line.trim());
  };
  const old = new Set(baseline && (await linesOf(baseline)));
  const text = (await linesOf(candidate)).filter((line) => !old.has(line)).join('\n');
  if (text.trim() === '') return new Set();
  const { casesNamed } = await import('./guard.ts');
  return casesNamed({ ...set, cases }, [{ file: '', text, template: false }]);
}
