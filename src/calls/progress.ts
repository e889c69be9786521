import type { Costs } from './costs.ts';
import type { FetchContext } from './fetch-calls.ts';

export interface Progress {
  /** Replies fetched so far. */
  done: number;
  /** Calls known to be needed so far. A comparison adds to it round by round. */
  total: number;
  /** US dollars so far, where the price is known. */
  spent: number;
  /** Why the latest attempt failed, until a reply arrives. */
  failure?: string;
}

/** What one command has fetched. */
export interface ProgressCounter extends Pick<FetchContext, 'expect' | 'arrived'> {
  failed(why: string): void;
  calls(variant?: string): number;
  /** US dollars; null when a price is unknown. */
  spent(): number | null;
}

export function createProgressCounter(
  costs: Costs,
  onProgress?: (progress: Progress) => void,
): ProgressCounter {
  const progress: Progress = { done: 0, total: 0, spent: 0 };
  const byVariant = new Map<string, number>();
  let unpriced = false;
  return {
    expect(calls) {
      progress.total += calls;
      if (calls > 0) onProgress?.({ ...progress });
    },
    failed: (failure) => onProgress?.({ ...progress, failure }),
    arrived({ modelRef, variant }, reply) {
      const cost = costs.known(modelRef, reply);
      unpriced ||= cost === undefined;
      byVariant.set(variant, (byVariant.get(variant) ?? 0) + 1);
      progress.done++;
      progress.spent += cost ?? 0;
      onProgress?.({ ...progress });
    },
    calls: (variant) => (variant === undefined ? progress.done : (byVariant.get(variant) ?? 0)),
    spent: () => (unpriced ? null : progress.spent),
  };
}
