import type { z } from 'zod';
import type { Case, GoldenSet } from '../../cases/case.ts';
import type { CaseInput, JsonObject, Model, ToolCall } from '../../models/model.ts';
import type { Measure } from '../../verdict/measure.ts';
import type { Subject } from './assertions.ts';
import type { Auditing } from './audit.ts';
import type { Decision, Unusable } from './decision.ts';
import type { Improving } from './improve.ts';
import type { Item } from './items.ts';
import type { Merging } from './merge.ts';
import type { Recording, RecordingOptions } from './recording.ts';
import type { Reviewing } from './review.ts';
import type { Scoring } from './scoring.ts';
import type { TableLayout } from './table.ts';

/**
 * A kind of task. It needs the five members here and the three of `Scoring`, which give it verdicts and reports.
 * `C` is its case, `D` its decision, `P` one call's part of a case, and `Totals` its own figures.
 */
export interface Task<
  C extends Case = Case,
  D extends Decision = Decision,
  P extends Part = Part,
  Totals = object,
> extends Scoring<C, D>,
    Items<C, D, P>,
    OwnFigures<C, D, Totals>,
    Diagnosis<C, D>,
    Features<C, D> {
  kind: C['kind'];
  /** Its cases in golden.json: `everyCase`, the literal `kind`, and its own keys. */
  schema: z.ZodObject;
  /** What a variant is shown of a case, one part a call. It must hold no label. */
  parts(testCase: C, context: PartContext): P[];
  /** Reads a whole reply, without its thinking. */
  read(text: string, part: P, tools?: { calls?: ToolCall[]; said?: string }): D | Unusable;
  /** All that `score` reads of the case's labels. Its digest tells when a past verdict's labels have changed. */
  labels(testCase: C): unknown;

  /** For these cases: the slices that one is in beyond its tags, such as its class. */
  slices?(cases: C[], facets: Facets): { of(testCase: C): string[] };
  /** The set's cases of this kind, with what each needs to know of the others. That is never saved. */
  inSet?(cases: C[]): C[];
  /** What `split` keeps in proportion. */
  stratum?(testCase: C): string | undefined;
  /** Its measures in the words of these cases. */
  worded?(cases: C[]): Measure[];
  /** The `builtin:` models that it brings, by name. */
  builtins?: Record<string, () => Promise<Model>>;
  /** Reads a file of its decisions, where those are not simply outputs that `read` can take. */
  readRecordings?(path: string, options: RecordingOptions): Promise<Recording[]>;
  /** Reads an output that was recorded as text, where `read` would not do. */
  readRecorded?(testCase: C, text: string): D | Unusable;
  /** A sentence on one of these cases, by id, whose labels go against the rest of the set. */
  doubtAbout?(set: GoldenSet, facets: Facets, ids: string[]): string | undefined;
}

/** Each of these opens one feature to the task's cases. Those that only a command needs are loaded when it asks. */
interface Features<C extends Case, D extends Decision> {
  setUp?: SettingUp<C>;
  review?: Reviewing<C>;
  table?(): Promise<TableLayout<C>>;
  merge?(): Promise<Merging<C>>;
  audit?(): Promise<Auditing<C>>;
  improve?(): Promise<Improving<C, D>>;
}

/** What a task adds to get a new project going. */
export interface SettingUp<C extends Case> {
  /** The folders of examples/starter that have prompts for it. */
  starters: string[];
  /** The one that suits these cases. Default: the first. */
  starterFor?(cases: C[]): string;
  /** For a task whose cases are labelled by a command of their own: that, and the step that is due in these cases. */
  labelling?: { command: string; nextStep(cases: C[]): 'group' | 'label' };
}

/** What a task adds if a case offers items to pick from, takes several calls, or can change under its replies. */
interface Items<C extends Case, D extends Decision, P extends Part> {
  /** For a task that picks items: reads the ids that a parser or the user's own system gave. */
  readIds?(ids: unknown, part: P): D | Unusable;
  /** For a task with several parts: the one decision that theirs make. */
  join?(decisions: D[]): D;
  /** What a case offers to pick from. */
  items?(testCase: C): readonly Item[];
  /** Reads the items that an example lists as JSON. It gives undefined if they are malformed. */
  readItems?(json: unknown): Item[] | undefined;
  /** The case, offering these items in place of its own. */
  withItems?(testCase: C, items: Item[]): C;
  /** The groups that its items are in. */
  groups?(testCase: C): { letter: string; name: string }[];
  /** For the page: what acting on these decisions would have come to, the commonest first. */
  outcomes?(testCase: C, decisions: (D | Unusable)[]): object[];
  /** Today's case as past replies saw it, given the ids of its items then and the decisions made. */
  asAsked?(testCase: C, itemIds: string[], decisions: () => Decision[]): C;
}

/** What a task adds to have figures beside its measures. */
interface OwnFigures<C extends Case, D extends Decision, Totals> {
  /** Totals of its own for a variant's summary. */
  totals?(decided: DecidedCase<C, D | Unusable>[], shared: { repeats: number; kappa: number | null }): Totals;
  /** Those totals as rows of a table. */
  figures?: Figure<Totals>[];
  /** A reason to distrust a variant's numbers. */
  warning?(totals: Totals & { variant: string; cases: number }): string | undefined;
}

/** What a task adds for its errors to be looked at one by one: in `explain`, in `audit` and on the page. */
interface Diagnosis<C extends Case, D extends Decision> {
  /** For a task whose cases are lists of assertions: what carries them, by position. */
  subjects?(testCase: C): readonly Subject[];
  /** Whether a decision accepts each subject; undefined where it gives no way to tell. */
  accepts?(testCase: C, decision: D): (boolean | undefined)[];
  /** For `explain`: what a case's subjects have in common with others. */
  traits?(cases: C[], facets: Facets): { of(testCase: C): (subject: Subject, add: AddTrait) => void };
  /** For `explain` and the page: what a decision gave, or why it was graded so, on each subject. */
  remarks?(testCase: C, decision: D): (string | undefined)[];
  /** For a decision that has no stored reply: what to show in its place. It is never given an unusable one. */
  shown?(decision: D): { text?: string; note?: string };
  /** For a case with a class: the one that a decision names, if it names any. */
  classOf?(testCase: C, decision: D): string | undefined;
}

/** One call's worth of a case. */
export interface Part {
  input: CaseInput;
  /** The JSON Schema of the reply that `read` expects, unless the variant has a format of its own. */
  schema?: JsonObject;
  expectedTokens?: number;
  /** What templates see beside the input. */
  scope?: object;
  /** Keeps its replies apart from stored ones that cannot serve it. */
  mark?: string;
}

export interface PartContext {
  /** The variant's hint for this query. Templates see it as `policy`. */
  hint: string | null;
  /** Set when the variant shuffles. */
  shuffleSeed?: number;
  chunkSize?: number;
  /** The input goes into a prompt, and not to the user's own code. */
  inPrompt: boolean;
  /** Set when the variant wants one of the classes: its own list, or with none, the set's. */
  classes?: string[];
}

/** A case with a variant's decisions on it, one a repeat. */
export interface DecidedCase<C extends Case = Case, D extends Decision = Decision> {
  case: C;
  decisions: D[];
}

/** The `facets` of the settings: patterns on an item's name, by their own names. */
export type Facets = Record<string, string>;

export interface Figure<Totals> {
  label: string;
  /** Null leaves the row out, as does a summary of other tasks' cases, which lacks these totals. */
  value(totals: Totals): number | null | undefined;
  /** Default: as few as a mean per repeat needs. */
  decimals?: number;
  /** The page shows it at the top. */
  headline?: boolean;
}

/** `key` tells apart traits of one sort, where their names may not. */
export type AddTrait = (
  by: 'facet' | 'group' | 'word' | 'check' | 'case',
  key: unknown,
  name: string,
) => void;
