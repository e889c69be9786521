import type { ReplyFacts } from '../../calls/reply-facts.ts';
import type { AskedCase } from '../../core/evidence.ts';
import type { Repeat } from '../../core/pairs.ts';

export const SWEPT = ['temperature', 'maxTokens', 'chunkSize'] as const;

export type Swept = (typeof SWEPT)[number];

export type SweepSettings = Partial<Record<Swept, number>>;

/** What one row's replies were like, whatever the labels say. */
export interface RowFacts extends ReplyFacts {
  settings: SweepSettings;
  /** One mean a repeat; empty when the model reports no usage. */
  outputTokens: number[];
  /** One mean a repeat, of m·n + m(m − 1)/2 for a reply of m tokens to n. */
  comparisons: number[];
  /** The most output tokens in one call; null when the model reports no usage. */
  longestReply: number | null;
  /** A digest of the replies' texts. Rows with the same one got the very same replies. */
  texts: string;
}

/** All that a sweep rests on except the labels. It is stored, so a sweep can be scored again. */
export interface SweepRecord {
  variant: string;
  source: string;
  /** What was said of the variant before it ran. */
  warnings?: string[];
  cases: AskedCase[];
  /** `used` is by case, in the order of `cases`, then by repeat. */
  rows: (RowFacts & { used: Repeat[][] })[];
  /** US dollars a token, where the price is known. */
  rates: { input: number; output: number } | null;
}
