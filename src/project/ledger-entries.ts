import * as z from 'zod';
import type { Stage } from '../verdict/pairs.ts';
import type { Reason } from '../verdict/verdict.ts';
import type { StoredPlan } from './stored-plan.ts';
import { planFromStored } from './stored-plan.ts';

export const LEDGER_FORMAT = 1;

const everyEntry = { format: z.literal(LEDGER_FORMAT), at: z.string() };

/** Queries that were measured in the open for the first time. */
const ran = z.object({ ...everyEntry, type: z.literal('ran'), queries: z.array(z.string()) });

/** Each measure's total stands under its own name, such as `misses`. */
const side = z
  .object({
    name: z.string(),
    /** A digest of the variant's settings, templates and parser. */
    fingerprint: z.string(),
    /** The same, blind to spacing, punctuation and letter case. */
    gist: z.string().optional(),
    /** The model, module, command, address or files behind it. */
    source: z.string(),
    repeats: z.number(),
  })
  .catchall(z.number());

const verdict = z.object({
  ...everyEntry,
  type: z.literal('verdict'),
  /** The same for the same replies, labels and plan. */
  id: z.string(),
  verdict: z.enum(['adopt', 'reject', 'trade-off', 'not-shown']),
  reason: z.custom<Reason>((value) => typeof value === 'string'),
  /** The no-harm gate's answer, when that was the question. */
  noHarm: z.boolean().optional(),
  gate: z.enum(['passed', 'harm-found', 'could-not-tell']).optional(),
  /** Its labels were only where the sides differed, so its totals tell their difference and nothing else. */
  differencesOnly: z.literal(true).optional(),
  needsLabels: z.custom<Stage>().optional(),
  /** The version of the rule that decided it. */
  rule: z.number().default(1),
  /** The ids of all the verdicts of its command, when there were several candidates. */
  among: z.array(z.string()).optional(),
  baseline: side,
  candidate: side,
  cases: z.number(),
  plan: z
    .custom<StoredPlan>((value) => typeof value === 'object' && value !== null)
    .transform(planFromStored),
  /** A digest of the labels that it was scored on. */
  labels: z.string(),
  /** A digest of all that a verdict can read in the set. While it is the same, so is the verdict. */
  basis: z.string().optional(),
  /** The digest of the list, in the store, of every reply that it used. */
  replies: z.string(),
});

const sweep = z.object({
  ...everyEntry,
  type: z.literal('sweep'),
  variant: z.string(),
  /** The values that were tried, by setting. */
  swept: z.record(z.string(), z.array(z.number())).optional(),
  /** The digest of the sweep's record in the store. */
  replies: z.string(),
});

const look = z.object({
  ...everyEntry,
  type: z.literal('look'),
  command: z.enum(['confirm', 'gap']),
  /** A digest of the requests and labels. A look with the same id is replayed, not spent. */
  id: z.string(),
  variants: z.array(z.object({ name: z.string(), fingerprint: z.string(), gist: z.string().optional() })),
  /** A digest of the cases' labels at the time. */
  labels: z.string().optional(),
  /** The holdout cases that it looked at. */
  cases: z.array(z.string()),
  /** A variant was code that can change unseen, so the look says nothing about later verdicts. */
  changeable: z.boolean().optional(),
  /** The look used up the holdout at once. */
  spends: z.boolean().optional(),
  /** What the user was told, and no more. */
  result: z.json(),
});

const burn = z.object({
  ...everyEntry,
  type: z.literal('burn'),
  query: z.string(),
  reason: z.string().optional(),
});

/** A line of a prompt that names a holdout case by chance. The guard passes it for as long as it reads so. */
const waive = z.object({ ...everyEntry, type: z.literal('waive'), text: z.string(), reason: z.string() });

/** `improve` put a finalist to the judging cases. Each other one raises the bar for the next. */
const trial = z.object({ ...everyEntry, type: z.literal('trial'), id: z.string(), variant: z.string() });

export const ledgerEntry = z.discriminatedUnion('type', [ran, verdict, sweep, look, burn, waive, trial]);

type Entry = z.infer<typeof ledgerEntry>;
export type EntryType = Entry['type'];
/** `order` sorts entries of any type: their time in milliseconds, unless a clock was wrong. */
export type EntryOf<Type extends EntryType> = Entry & { type: Type; order: number };
type Written<Type extends EntryType> = z.input<typeof ledgerEntry> & { type: Type };
export type NewEntry = { [Type in EntryType]: Omit<Written<Type>, 'format' | 'at'> }[EntryType];
