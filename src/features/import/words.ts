import type { Block, Document } from '../../report/document.ts';
import { describeTotals } from '../../report/set-totals.ts';
import { count, examples, shellWord } from '../../text/phrases.ts';
import type { ImportResult } from './import-table.ts';

export function describeImport(result: ImportResult): Document {
  const { columns, checks, fields, added, labelled, updated, replaced } = result;
  const read = Object.entries(columns).map(([key, header]) =>
    key === header ? key : `${key} from "${header}"`,
  );
  const changes = [
    added.cases > 0 && `${count(added.cases, 'case')} added`,
    added.items > 0 &&
      `${count(added.items, result.answers || (checks.length > 0 && !columns.label) ? 'check' : 'candidate')} added`,
    labelled > 0 && `${count(labelled, 'candidate')} labelled`,
    replaced > 0 && `${count(replaced, 'label')} replaced`,
    updated > 0 && `${count(updated, 'row')} with new details`,
  ].filter(Boolean);
  const lines = [
    `Columns: ${[...read, ...checks].join(', ')}.${fields.length > 0 ? ` Fields: ${fields.join(', ')}.` : ''}`,
    changes.length > 0 ? `${changes.join(', ')}.` : 'The set already had every candidate, label and check.',
    `${result.set} has ${describeTotals(result)}.`,
    ...(result.refitted.length > 0
      ? [`Wrote ${result.refitted.join(' and ')} anew, for this kind of case.`]
      : []),
  ];
  return [
    { type: 'heading', text: `Imported ${count(result.rows, 'row')} from ${result.file}` },
    ...lines.map((text): Block => ({ type: 'text', text })),
    ...warnings(result).map((text): Block => ({ type: 'text', text, tone: 'warning' })),
    nextStep(result),
  ];
}

function warnings(result: ImportResult): string[] {
  const { withheld, keptOutOfHoldout, notInCatalog, repeatedRows, assertions, checks } = result;
  return [
    ...result.warnings,
    result.likelyLabels !== undefined &&
      `No column was read as the label. If it is "${result.likelyLabels}", import again with --column ${shellWord(`label=${result.likelyLabels}`)}.`,
    withheld.length > 0 &&
      `Left out ${examples(withheld, 9)}, which may give the answer away. ` +
        `If a prompt should see such a column, call it "fields.${withheld[0]}".`,
    keptOutOfHoldout.length > 0 &&
      `Kept out of the holdout, because their results may have been seen: ${examples(keptOutOfHoldout)}.`,
    notInCatalog > 0 && `The catalogue lacks ${count(notInCatalog, 'id')}.`,
    repeatedRows > 0 &&
      `Merged ${count(repeatedRows, 'repeated row')}.${checks.length > 0 ? ' An "id" column keeps cases apart.' : ''}`,
    assertions.accept === 0 &&
      assertions.reject > 0 &&
      checks.length === 0 &&
      'No candidate is to be accepted. Is --accept-from too high?',
  ].filter((text) => text !== false);
}

function nextStep({ assertions, holdoutCases, hasVariants, answers }: ImportResult): Block {
  if (assertions.accept + assertions.reject === 0) {
    return hasVariants
      ? {
          type: 'next',
          command: 'mihenk check',
          why: `compare needs no labels${answers ? '' : '; to label everything, run `mihenk group`'}`,
        }
      : answers
        ? { type: 'next', command: 'mihenk init', why: 'add a prompt and settings' }
        : { type: 'next', command: 'mihenk group', why: 'then label the groups' };
  }
  if (holdoutCases === 0)
    return { type: 'next', command: 'mihenk split', why: 'set a holdout aside before the first run' };
  return hasVariants
    ? { type: 'next', command: 'mihenk check' }
    : { type: 'next', command: 'mihenk init', why: 'add a prompt and settings' };
}
