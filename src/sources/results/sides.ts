import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { InputError } from '../../errors.ts';
import { examples, shellWord } from '../../text/phrases.ts';
import { termKey } from '../../text/term.ts';
import type { Side } from './pairing.ts';
import { readResults } from './read.ts';
import type { ResultFile } from './result.ts';
import type { ResultRow } from './table.ts';
import { fromRows } from './table.ts';

/** A file, `FILE#NAME` for one of its variants, or rows. */
export type ResultSource = string | ResultRow[];

const LONGEST_NAME = 50;

/** What a side that has no name is called. */
export function roleAt(index: number, all: number): string {
  return index === 0 ? 'baseline' : all > 2 ? `candidate ${index}` : 'candidate';
}

/** Reads each file once, and gives the variants that are meant, the baseline first. */
export async function readSides(
  sources: ResultSource[],
  { dir = '.', score }: { dir?: string; score?: string },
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
