import { scoreIn } from '../../tasks/scored/score-in.ts';
import { digest } from '../../text/digest.ts';
import { isObject } from '../../text/dotted-path.ts';
import { parseJson } from '../../text/parse-json.ts';

/** One variant's one try at one case, as another tool recorded it. */
export interface Result {
  /** Empty where the file holds one variant. */
  variant: string;
  /** What the case is. Two files' results pair when this is the same. */
  key: string;
  /** The file's own name for it, which tells apart cases with one key. */
  id?: string;
  input?: string;
  /** A digest of what the model was given beside the input, such as a passage or choices. */
  context?: string;
  /** By name. One that is missing could not be had. */
  scores: Record<string, number>;
  /** Why the call was lost, or the check threw. It then has no score. */
  failed?: string;
  output?: string;
  slices?: string[];
  cluster?: string;
  /** US dollars, and milliseconds. */
  cost?: number;
  latency?: number;
}

export interface ResultFile {
  /** The tool that wrote it. */
  tool: string;
  results: Result[];
  /** The repeats that its run was to have. */
  repeats?: number;
  /** The scores that are losses. */
  losses?: string[];
  /** What a reader of the verdict should know of it. */
  notes?: string[];
}

export function scoresIn(named: [string, unknown][]): Result['scores'] {
  return Object.fromEntries(
    named.map(([name, value]) => [name, scoreIn(value)]).filter(([, score]) => score !== undefined),
  );
}

/** Tags as they are, and other short values as "name: value". */
export function slicesIn(metadata: unknown): string[] {
  return Object.entries(isObject(metadata) ? metadata : {}).flatMap(([name, value]) =>
    [value].flat().flatMap((each) => {
      const isShort = ['string', 'number', 'boolean'].includes(typeof each) && String(each).length <= 60;
      return !isShort || name.startsWith('_') ? [] : /^tags?$/.test(name) ? String(each) : `${name}: ${each}`;
    }),
  );
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' || value === undefined ? value : JSON.stringify(value);
}

/** The same for the same JSON, in whatever order its keys are. */
export function keyOf(value: unknown): string {
  const sorted = (part: unknown): unknown =>
    Array.isArray(part)
      ? part.map(sorted)
      : isObject(part)
        ? Object.keys(part)
            .sort()
            .map((key) => [key, sorted(part[key])])
        : part;
  return digest(sorted(value));
}

/** Like `JSON.parse`, but it also reads the bare NaN and Infinity that Python writes, as null. */
export function parseLoosely(text: string): unknown {
  return (
    parseJson(text) ??
    parseJson(
      text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|\b(NaN)\b|-?\b(Infinity)\b/g, (all, nan, endless) =>
        nan || endless ? 'null' : all,
      ),
    )
  );
}
