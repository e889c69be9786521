import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, extname, join } from 'node:path';
import type { Case } from '../cases/case.ts';
import { InputError } from '../errors.ts';
import { type ImportOptions, importTable } from '../features/import/import-table.ts';
import { describeImport } from '../features/import/words.ts';
import { shownPath } from '../files/read-text.ts';
import type { Project } from '../project/project.ts';
import type { Document } from '../report/document.ts';
import { comparable, hasAssertions, hasContent, tasksOf } from '../tasks/index.ts';

/** What a project needs before it can give a verdict, in order. */
export type SetUpStep = 'import' | 'group' | 'label' | 'init';

export function missingStep({ settings }: Project, cases: Case[]): SetUpStep | null {
  if (comparable(cases).length === 0) return 'import';
  const labelling = tasksOf(cases).map(({ setUp }) => setUp?.labelling);
  // With two variants there can be a verdict, and a review asks for the labels that it needs.
  if (!cases.some(hasAssertions) && labelling.every(Boolean) && Object.keys(settings.variants).length < 2)
    return labelling[0]?.nextStep(cases.filter(hasContent)) ?? 'import';
  return Object.keys(settings.variants).length === 0 ? 'init' : null;
}

export interface Upload {
  name: string;
  base64: string;
}

/** Imports a table that the page has sent, and says what the command would. */
export async function importUpload({
  table,
  catalog,
  ...options
}: Omit<ImportOptions, 'file' | 'catalog'> & { table: Upload; catalog?: Upload }): Promise<Document> {
  const folder = mkdtempSync(join(tmpdir(), 'mihenk-'));
  const names = new Map<string, string>();
  const put = ({ name, base64 }: Upload) => {
    const path = join(folder, `${names.size}${extname(basename(name))}`);
    writeFileSync(path, Buffer.from(base64, 'base64'));
    names.set(shownPath(path), name);
    return path;
  };
  try {
    const result = await importTable({ ...options, file: put(table), catalog: catalog && put(catalog) });
    return describeImport({ ...result, file: table.name }).filter(({ type }) => type !== 'next');
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(
      [...names].reduce((text, [path, name]) => text.replaceAll(path, () => name), error.message),
    );
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
