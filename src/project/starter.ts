import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Case } from '../cases/case.ts';
import { builtPath } from '../files/built-path.ts';
import { isSelect } from '../search/case.ts';
import { isAnswer } from '../tasks/answer/case.ts';
import { classesOf } from '../tasks/answer/classes.ts';

const STARTERS = ['select', 'classes', 'answers'] as const;
export type Starter = (typeof STARTERS)[number];

/** The prompts that suit these cases. */
export function starterFor(cases: Case[]): Starter {
  if (!cases.some(isAnswer) || cases.some(isSelect)) return 'select';
  return classesOf(cases.filter(isAnswer)) ? 'classes' : 'answers';
}

/** By their names in a project. */
export function starterPrompts(starter: Starter): Map<string, Buffer> {
  const read = (name: string) => readFileSync(builtPath('..', 'examples', 'starter', starter, name));
  return new Map(['baseline.md', 'candidate.md'].map((name) => [`prompts/${name}`, read(name)]));
}

/** Replaces each prompt that is still, byte for byte, a starter for another kind of case. */
export function refitPrompts(dir: string, starter: Starter): string[] {
  const others = STARTERS.filter((other) => other !== starter).map(starterPrompts);
  return [...starterPrompts(starter)].flatMap(([name, wanted]) => {
    const path = join(dir, name);
    if (!existsSync(path) || !others.some((prompts) => prompts.get(name)?.equals(readFileSync(path))))
      return [];
    writeFileSync(path, wanted);
    return name;
  });
}
