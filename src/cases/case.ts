import * as z from 'zod';
import { InputError } from '../errors.ts';
import { examples } from '../text/phrases.ts';
import { termKey } from '../text/term.ts';

export const GOLDEN_FORMAT = 1;

export const labelSchema = z.enum(['accept', 'reject']);
export const fieldsSchema = z.record(
  z.string(),
  z.union([z.string(), z.number(), z.boolean(), z.array(z.unknown()), z.record(z.string(), z.unknown())]),
);
/** One turn of a conversation. */
export const messageSchema = z.strictObject({
  role: z.enum(['system', 'user', 'assistant', 'tool']),
  content: z.string(),
  /** An assistant's calls. */
  toolCalls: z.array(z.strictObject({ id: z.string(), name: z.string(), input: z.unknown() })).optional(),
  /** For a tool's result: the call that it answers. */
  toolCallId: z.string().optional(),
});
export type Message = z.infer<typeof messageSchema>;

/** Who decided, when (ISO 8601) and why. */
export const stampSchema = z.strictObject({ by: z.string(), at: z.string(), reason: z.string().optional() });

/** The keys that a case of any kind has in golden.json. Its task adds the rest. */
export const everyCase = {
  /** Given once, when the case is added. */
  serial: z.int().min(0),
  /** Its first serial, if a merge gave it another. Seeds keep to this one, so its stored replies stay valid. */
  seed: z.int().min(0).optional(),
  /** Tells apart cases that share a query. */
  id: z.string().min(1).optional(),
  /** The input. */
  query: z.string().min(1),
  standing: z.enum(['train', 'seen', 'holdout']),
  /** Set once `split` or an imported column has chosen the standing, which then stays. */
  split: z.boolean().optional(),
  /** Tags. A verdict checks that no slice got worse. */
  slices: z.array(z.string().min(1)).optional(),
  /** Cases that share this are not independent, and count as one piece of evidence. */
  cluster: z.string().min(1).optional(),
};

export type Label = z.infer<typeof labelSchema>;
export type Fields = z.infer<typeof fieldsSchema>;
export type Stamp = z.infer<typeof stampSchema>;
export type Standing = Case['standing'];

/** One input with what a right reply must satisfy. `kind` names its task. */
export interface Case extends z.infer<z.ZodObject<typeof everyCase>> {
  kind: string;
  fields?: Fields;
  /** The conversation so far. `query` is its last user turn. */
  messages?: Message[];
}

export interface GoldenSet {
  format: typeof GOLDEN_FORMAT;
  /** A language code such as `tr` or `en`. The holdout guard matches word endings by it. */
  language?: string;
  nextSerial: number;
  /** Audit findings that someone looked at and left as they are, by finding id. */
  settled?: Record<string, Stamp>;
  cases: Case[];
}

/** What names a case in the store, the ledger and every report. */
export function caseId(testCase: Pick<Case, 'id' | 'query'>): string {
  return testCase.id ?? testCase.query;
}

export function seedOf({ seed, serial }: Case): number {
  return seed ?? serial;
}

/** The train and seen cases: the only ones whose results may be shown. */
export function openCases(set: GoldenSet): Case[] {
  return set.cases.filter((testCase) => testCase.standing !== 'holdout');
}

export function holdoutCases(set: Pick<GoldenSet, 'cases'>): Case[] {
  return set.cases.filter((testCase) => testCase.standing === 'holdout');
}

/** The cases that a typed query or id names: exact matches, or else those that differ only in spelling. */
export function findCases(set: GoldenSet, typed: string): Case[] {
  const named = (same: (text: string) => boolean) =>
    set.cases.filter((testCase) => same(caseId(testCase)) || same(testCase.query));
  const key = termKey(typed);
  const exact = named((text) => text === typed);
  const matches = exact.length > 0 ? exact : named((text) => termKey(text) === key);
  if (matches.length > 0) return matches;
  const near = named((text) => termKey(text).includes(key.slice(0, 4))).map(caseId);
  throw new InputError(`No case is called "${typed}".${near.length ? ` Near it: ${examples(near)}.` : ''}`);
}

/** Like `findCases`, for anything that shows results: it refuses a holdout case. */
export function findOpenCases(set: GoldenSet, typed: string): Case[] {
  const matches = findCases(set, typed).filter((testCase) => testCase.standing !== 'holdout');
  if (matches.length > 0) return matches;
  throw new InputError(
    `"${typed}" is a holdout case, so its results are never shown. ` +
      `To give it up for good: mihenk holdout burn "${typed}"`,
  );
}

export function casesById(cases: Case[]): Map<string, Case> {
  return new Map(cases.map((testCase) => [caseId(testCase), testCase]));
}

export function fieldText(value: Fields[string] | undefined): string {
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

/** The same for cases that are given the same beside their query, however a file typed it. */
export function contextKey({ fields = {}, messages }: Pick<Case, 'fields' | 'messages'>): string {
  return JSON.stringify([
    Object.entries(fields)
      .map(([name, value]) => `${name},${fieldText(value)}`)
      .sort(),
    messages,
  ]);
}
