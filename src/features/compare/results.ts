import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { Case } from '../../cases/case.ts';
import type { Comparison } from '../../core/comparison.ts';
import { leadOf, type Ranking, rank } from '../../core/ranking.ts';
import { InputError } from '../../errors.ts';
import { checkOptions } from '../../project/check-options.ts';
import type { Side } from '../../sources/results/pairing.ts';
import { readResults } from '../../sources/results/read.ts';
import type { ResultFile } from '../../sources/results/result.ts';
import { fromRows, type ResultRow } from '../../sources/results/table.ts';
import { examples, shellWord } from '../../text/phrases.ts';
import { termKey } from '../../text/term.ts';
import { ASKED, type Asked, meets, questionAsked } from './asked.ts';
import { type JudgedResults, judgeResults } from './judge-results.ts';

/** A file, `FILE#NAME` for one of its variants, or rows. */
export type ResultSource = string | ResultRow[];

export interface CompareResultsOptions extends Asked {
  /** Alone, its first variant is the baseline and the rest are candidates. */
  baseline: ResultSource;
  candidate?: ResultSource;
  candidates?: ResultSource[];
  /** Where paths start. Default: the current folder. */
  dir?: string;
  /** Default: the first that the files share. */
  score?: string;
  lowerIsBetter?: boolean;
  /** The tolerated harm, as a share of the score's scale. Default 0.01. */
  margin?: number;
}

export interface ResultsComparison extends Comparison {
  /** Whether `require` is met, when it was given. */
  met?: boolean;
}

/** The comparison that answers the question and, with several candidates, all of them and their ranking. */
export type ResultsVerdict = ResultsComparison & Partial<Ranking & { comparisons: ResultsComparison[] }>;

/** A verdict, with the cases and scores that a report on it shows. */
export interface ComparedResults {
  result: ResultsVerdict;
  judged: JudgedResults[];
  cases: Map<string, Case>;
}

export async function judgeSources(options: CompareResultsOptions): Promise<ComparedResults> {
  checkOptions(ASKED, options);
  const sources = [
    options.baseline,
    ...(options.candidate ? [options.candidate] : []),
    ...(options.candidates ?? []),
  ];
  const { score, lowerIsBetter, margin, for: saving, waive: waived, require } = options;
  const { judged, cases } = judgeResults(await sidesOf(sources, options), {
    question: questionAsked(options),
    score,
    lowerIsBetter,
    margin,
    saving,
    waived,
  });
  const comparisons = judged.map(
    ({ comparison }): ResultsComparison =>
      Object.assign(comparison, { met: require && meets(require, comparison) }),
  );
  const [first] = comparisons as [ResultsComparison];
  if (comparisons.length === 1) return { result: first, judged, cases };
  const ranking = rank(
    judged.map(({ evidence }) => evidence),
    comparisons,
    cases,
  );
  return { result: { ...(leadOf(ranking, comparisons) ?? first), ...ranking, comparisons }, judged, cases };
}

const LONGEST_NAME = 50;

function roleAt(index: number, all: number): string {
  return index === 0 ? 'baseline' : all > 2 ? `candidate ${index}` : 'candidate';
}

async function sidesOf(
  sources: ResultSource[],
  { dir = '.', score }: CompareResultsOptions,
): Promise<Side[]> {
  const files = new Map<string, Promise<ResultFile>>();
  const sides: (Side & { given: string })[] = [];
  for (const [index, source] of sources.entries()) {
    const given = typeof source === 'string' ? source : roleAt(index, sources.length);
    const [, path = given, pick] =
      (typeof source === 'string' && !existsSync(resolve(dir, given)) && /^(.+?)#(.+)$/s.exec(given)) || [];
    if (typeof source === 'string' && !files.has(path))
      files.set(path, readResults(resolve(dir, path), score));
    const file =
      typeof source === 'string' ? await (files.get(path) as Promise<ResultFile>) : fromRows(source, score);
    const variants = [...new Set(file.results.map(({ variant }) => variant))];
    const chosen = pick === undefined ? variants : [variantNamed(pick, variants, path)];
    if (index === 0 && sources.length === 1 && chosen.length < 2)
      throw new InputError(`${given} holds one variant. Name a second file to compare it with.`);
    if (sources.length > 1 && chosen.length > 1) {
      throw new InputError(
        `${given} holds the variants ${examples(variants, 12)}. Name one, as in ${shellWord(`${given}#${variants[0]}`)}, or give that file alone to compare them all.`,
      );
    }
    for (const variant of chosen) {
      const name = (variants.length > 1 || typeof source !== 'string') && variant ? variant : basename(path);
      sides.push({
        ...file,
        name,
        given,
        results: file.results.filter((result) => result.variant === variant),
      });
    }
  }
  const isShared = (name: string) => sides.filter((side) => side.name === name).length > 1;
  const names = sides.map((side) => (isShared(side.name) ? side.given : side.name));
  // Inspect names its logs by a time and an id.
  const byRole =
    new Set(names).size < names.length ||
    (sources.length > 1 && names.some(({ length }) => length > LONGEST_NAME));
  return sides.map((side, at) => ({
    ...side,
    name: byRole ? roleAt(at, sides.length) : (names[at] as string),
  }));
}

/** By its name, its place from 1, or a part of its name that no other has. */
function variantNamed(typed: string, variants: string[], file: string): string {
  const partly = variants.filter((name) => termKey(name).includes(termKey(typed)));
  const found =
    variants.find((name) => name === typed) ??
    (/^\d+$/.test(typed) ? variants[Number(typed) - 1] : undefined) ??
    (partly.length === 1 ? partly[0] : undefined);
  if (found !== undefined) return found;
  throw new InputError(
    variants.length > 1
      ? `"${typed}" names no single one of its variants: ${examples(variants, 12)}.`
      : `it holds one variant, so leave out "#${typed}".`,
    { file },
  );
}
