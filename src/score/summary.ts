import type { ReplyFacts } from './reply-facts.ts';
import type { Scores } from './scores.ts';

/** One variant's results. */
export interface Summary extends Scores, ReplyFacts {
  variant: string;
  /** The model, module, command, address or files behind it. */
  source: string;
  /** Replies newly fetched for it by this command. */
  calls: number;
}
