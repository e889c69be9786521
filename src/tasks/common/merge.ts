import type { Case } from '../../cases/case.ts';
import type { Versions } from './three-way.ts';

export type Branch = 'ours' | 'theirs';

/** Something that both branches have. */
export type Both<T> = Versions<T> & Record<Branch, T>;

/** Notes a disagreement, and says whose label to take. */
export type Disagree = (on: string, ours: string, theirs: string) => Branch;

/** What a task adds for `merge` to combine what two git branches did to its cases. */
export interface Merging<C extends Case = Case> {
  /** The cases that only their branch added, in order, named as importing them into our set would name them. */
  namedAsOurs(added: C[], ours: Case[]): C[];
  /** Merges the keys that are the task's own. */
  mergeOwnKeys(versions: Both<C>, disagree: Disagree): Partial<C>;
}
