import type { GoldenSet } from '../cases/case.ts';
import { InputError } from '../errors.ts';
import { findOneCase } from '../set/find-case.ts';
import { isSelect, type SelectCase } from './case.ts';

/** The case that a typed query or id names, which must have products. */
export function findSelectCase(set: GoldenSet, typed: string): SelectCase {
  const testCase = findOneCase(set, typed);
  if (isSelect(testCase)) return testCase;
  throw new InputError(`"${typed}" is an answer case: it has checks, and no products to label.`);
}
