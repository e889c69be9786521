import type { Case } from '../../cases/case.ts';
import type { Decision } from './decision.ts';

/** What a variant once decided: one repeat. */
export interface Recording {
  digest: string;
  /** Fails unless it decides all that is labelled in these cases. */
  check(cases: Case[]): void;
  decide(testCase: Case): Decision;
}

export interface RecordingOptions {
  /** All the cases of the set. */
  cases: Case[];
  variant: string;
  encoding?: string;
  /** The column to read, in place of the usual ones. */
  column?: string;
  /** The one of the file's variants to read. */
  pick?: string;
}
