import type { GoldenSet } from '../../cases/case.ts';
import type { TextFile } from '../../text/liquid.ts';

/**
 * Lines for the prompt, each made from one train case's labels. They hold those cases' answers and new inputs
 * have none, so a gain is sought without them.
 */
export interface Hints {
  lineFor(query: string): string | null;
  /** The queries that have a line. */
  queries: string[];
  /** The queries whose line is missing, out of date or no longer due. */
  staleIn(set: GoldenSet): string[];
}

/** What a task adds if variants may ship with hints. */
export interface Hinting {
  read(file: TextFile): Hints;
  /** The hints that today's labels give. */
  dueFor(set: GoldenSet): Hints;
  /** Those hints, as the text of their file. */
  textFor(set: GoldenSet): string;
  /** The file's text without the hints for these queries, or undefined if it has none of them. */
  textWithout(file: TextFile, queries: string[]): string | undefined;
  /** Throws if the file holds something else, which writing hints there would destroy. */
  refuseOtherFile(file: TextFile): void;
}
