import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../../files/read-text.ts';
import { isObject, valueAt } from '../../text/dotted-path.ts';
import { count } from '../../text/phrases.ts';
import { keyOf, parseLoosely, type Result, type ResultFile, scoresIn, textOf } from './result.ts';

interface Sample {
  doc_id: number;
  doc: Record<string, unknown>;
  target?: unknown;
  filtered_resps?: unknown[];
  resps?: unknown[];
  filter?: string;
  metrics?: string[];
  [metric: string]: unknown;
}

export function isLmEvalSample(row: unknown): boolean {
  return isObject(row) && 'doc_id' in row && 'doc' in row && 'resps' in row;
}

/** A document has a line for each filter, and its scores are then named as in `exact_match,strict-match`. */
export function readLmEval(rows: unknown[], task?: string): Result[] {
  const samples = rows as Sample[];
  const hasFilters = new Set(samples.map(({ filter }) => filter)).size > 1;
  const byDocument = new Map<number, Result>();
  for (const sample of samples) {
    const { doc_id: id, doc, target, filter, resps } = sample;
    const metrics =
      sample.metrics ??
      Object.keys(sample).filter(
        (name) => name !== 'doc_id' && name !== 'target' && typeof sample[name] === 'number',
      );
    const scores = scoresIn(metrics.map((name) => [hasFilters ? `${name},${filter}` : name, sample[name]]));
    const texts = Object.values(doc).filter((value) => typeof value === 'string');
    const said = [resps ?? []].flat(3);
    const asked = doc.question ?? doc.query ?? doc.input ?? texts.sort((a, b) => b.length - a.length)[0];
    const result = byDocument.get(id) ?? {
      variant: '',
      key: keyOf([task, doc, String(target).trim()]),
      id: task ? `${task} ${id}` : String(id),
      input: textOf(asked),
      context: keyOf(
        Object.entries(doc).filter(
          ([name, value]) => value !== asked && !/^(id|idx|ind|index)$|_id$/.test(name),
        ),
      ),
      scores: {},
      output: said.length === 1 ? textOf(said[0]) : textOf(sample.filtered_resps),
      slices: task ? [task] : [],
    };
    byDocument.set(id, { ...result, scores: { ...result.scores, ...scores } });
  }
  return [...byDocument.values()];
}

/** `folders` may hold the run's totals, which say which way each metric goes. */
export function lmEvalFile(results: Result[], folders: string[]): ResultFile {
  const empty = results.filter(({ output }) => output === '').length;
  const note = `${count(empty, 'reply is', 'replies are')} empty, and scored so. The harness writes the same where a server gave no text.`;
  return {
    tool: 'lm-evaluation-harness',
    results,
    losses: [...new Set(folders)].flatMap(lossesIn),
    notes: empty > 0 ? [note] : [],
  };
}

function lossesIn(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => /^results.*\.json$/.test(name))
    .flatMap((name) => {
      const tasks = valueAt(parseLoosely(readText(join(folder, name))), 'higher_is_better');
      return (
        Object.values(isObject(tasks) ? tasks : {})
          .flatMap((metrics) => Object.entries(metrics ?? {}))
          // A sample's "perplexity" is its log-likelihood, which is better when higher.
          .flatMap(([metric, higher]) => (higher === false && metric !== 'perplexity' ? metric : []))
      );
    });
}
