import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Case } from '../cases/case.ts';
import { builtPath } from '../files/built-path.ts';
import { TASKS } from '../tasks/index.ts';

function allStarters(): string[] {
  return TASKS.flatMap(({ setUp }) => setUp?.starters ?? []);
}

/** The folder of examples/starter whose prompts suit these cases. In a mixed or empty set, the first task decides. */
export function starterFor(cases: Case[]): string {
  const suited = TASKS.flatMap(({ kind, setUp }) => {
    const own = cases.filter((testCase) => testCase.kind === kind);
    return setUp && own.length > 0 ? (setUp.starterFor?.(own) ?? setUp.starters) : [];
  });
  return suited[0] ?? (allStarters()[0] as string);
}

/** By their names in a project. */
export function starterPrompts(starter: string): Map<string, Buffer> {
  const read = (name: string) => readFileSync(builtPath('..', 'examples', 'starter', starter, name));
  return new Map(['baseline.md', 'candidate.md'].map((name) => [`prompts/${name}`, read(name)]));
}

/** Replaces each prompt that is still, byte for byte, a starter for another kind of case. */
export function refitPrompts(dir: string, starter: string): string[] {
  const others = allStarters()
    .filter((other) => other !== starter)
    .map(starterPrompts);
  return [...starterPrompts(starter)].flatMap(([name, wanted]) => {
    const path = join(dir, name);
    if (!existsSync(path) || !others.some((prompts) => prompts.get(name)?.equals(readFileSync(path))))
      return [];
    writeFileSync(path, wanted);
    return name;
  });
}
