import { resolve } from 'node:path';
import { readText, shownPath } from '../../files/read-text.ts';
import { type Policies, parsePolicies, policyFor as policyIn } from '../policies/policies.ts';

const loaded = new Map<string, Policies>();

/**
 * The policy line for a term as a user typed it, or null. The file is read once.
 *
 * @example
 * const line = policyFor('Yoğurt');
 */
export function policyFor(term: string, file = 'policies.json'): string | null {
  const path = resolve(file);
  const policies = loaded.get(path) ?? parsePolicies(readText(path), shownPath(path));
  loaded.set(path, policies);
  return policyIn(policies, term);
}
