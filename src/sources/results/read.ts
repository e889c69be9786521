import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError, messageOf } from '../../errors.ts';
import { readBytes, readText, shownPath } from '../../files/read-text.ts';
import { isObject, valueAt } from '../../text/dotted-path.ts';
import { clip, examples } from '../../text/phrases.ts';
import { isInspectLog, readInspect, readSample } from './inspect.ts';
import { isLmEvalSample, lmEvalFile, readLmEval } from './lm-eval.ts';
import { isPromptfooRow, readPromptfoo } from './promptfoo.ts';
import { parseLoosely, type ResultFile } from './result.ts';
import { readResultTable } from './table.ts';

/** Reads another tool's results, or a plain table. Its content tells which. `score` names a table's column. */
export async function readResults(path: string, score: string | undefined): Promise<ResultFile> {
  const file = shownPath(path);
  try {
    const found = statSync(path, { throwIfNoEntry: false })?.isDirectory()
      ? readFolder(path)
      : await readFile(path, score);
    if (found.results.length === 0)
      throw new InputError(
        `it holds no results.${found.tool === 'Inspect' ? ' Inspect leaves them out under --no-log-samples.' : ''}`,
        { file },
      );
    return found;
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`it is damaged, or in a form that is not known: ${clip(messageOf(error), 200)}`, {
      file,
    });
  }
}

async function readFile(path: string, score: string | undefined): Promise<ResultFile> {
  const file = shownPath(path);
  if (/\.xls[xm]$/i.test(path)) return readResultTable(path, score);
  const bytes = readBytes(path);
  if (bytes.subarray(0, 2).toString() === 'PK' && bytes[2] === 3)
    return (await import('./inspect-archive.ts')).readInspectArchive(bytes, file);
  if (!/^\s*[[{]/.test(new TextDecoder().decode(bytes.subarray(0, 1000))))
    return readResultTable(path, score);
  const value = jsonOf(new TextDecoder().decode(bytes), file);
  if (isInspectLog(value)) return readInspect(value, (value.samples ?? []).map(readSample));
  const rows = [
    value,
    valueAt(value, 'results'),
    valueAt(value, 'results.results'),
    valueAt(value, 'results.outputs'),
  ].find(Array.isArray) ?? [value];
  if (isPromptfooRow(rows[0])) return readPromptfoo(rows);
  if (isLmEvalSample(rows[0])) return lmEvalFile(readLmEval(rows), [dirname(path)]);
  if (isObject(value) && 'results' in value && 'n-shot' in value) {
    throw new InputError(
      'this holds only the totals of lm-evaluation-harness. Run it with --log_samples, and name the folder or a samples_*.jsonl file.',
      { file },
    );
  }
  return readResultTable(path, score);
}

/** One JSON document, or the list of its lines. */
function jsonOf(text: string, file: string): unknown {
  const firstLine = text.slice(0, text.indexOf('\n') + 1).trim();
  if (!firstLine.endsWith('}') || parseLoosely(firstLine) === undefined || text.trim() === firstLine) {
    const whole = parseLoosely(text);
    if (whole === undefined)
      throw new InputError('this is not valid JSON. It may have been cut short.', { file });
    return whole;
  }
  return text.split('\n').flatMap((source, index) => {
    const value = source.trim() === '' ? [] : parseLoosely(source);
    if (value === undefined)
      throw new InputError('this line is not valid JSON. The file may have been cut short.', {
        file,
        line: index + 1,
      });
    return value;
  });
}

/** lm-evaluation-harness writes a file of samples for each task. */
function readFolder(path: string): ResultFile {
  const file = shownPath(path);
  const names = readdirSync(path, { recursive: true, encoding: 'utf8' })
    .filter((name) => /^samples_.*\.jsonl$/.test(basename(name)))
    .sort();
  const tasks = names.map((name) => basename(name).replace(/^samples_|(_\d{4}-.*)?\.jsonl$/g, ''));
  if (names.length === 0)
    throw new InputError('this folder has no samples_*.jsonl of lm-evaluation-harness. Name a file.', {
      file,
    });
  if (new Set(tasks).size < tasks.length)
    throw new InputError(`this folder has several runs of one task: ${examples(names)}. Name one file.`, {
      file,
    });
  const results = names.flatMap((name, at) =>
    readLmEval(
      [jsonOf(readText(join(path, name)), shownPath(join(path, name)))].flat(),
      names.length > 1 ? tasks[at] : undefined,
    ),
  );
  return lmEvalFile(
    results,
    names.map((name) => dirname(join(path, name))),
  );
}
