import { resolve } from 'node:path';
import { importFunction } from '../files/user-module.ts';
import type { AnyScorer, ScorerKind } from './scorer.ts';

/** A function that a file exports: `checks.ts` for its default, or `checks.ts#name`. */
export const moduleScorer: ScorerKind<{ module: string }> = {
  matches: (given): given is { module: string } => 'module' in given,
  load({ module }, { dir }) {
    const [path = module, name] = module.split('#');
    return importFunction<AnyScorer>(resolve(dir, path), name);
  },
};
