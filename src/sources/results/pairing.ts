import { InputError } from '../../errors.ts';
import { tally } from '../../stats/descriptive.ts';
import { clip, count, examples, grouped } from '../../text/phrases.ts';
import type { Result, ResultFile } from './result.ts';
import { TABLE } from './table.ts';

/** One variant's results. */
export interface Side extends ResultFile {
  name: string;
}

/** A case, with each side's tries at it. A side that lacks it has none. */
export interface PairedCase {
  /** Readable, and unlike any other's. */
  id: string;
  /** Its id, where the files have no inputs. */
  input: string;
  hasInput: boolean;
  context?: string;
  slices: string[];
  cluster?: string;
  tries: Result[][];
}

/** A tag with more values than this names single cases. */
const MOST_SLICES_A_NAME = 100;

/** Lines up the sides' results by what their cases are. It refuses sides that are not the same test. */
export function pairCases(sides: Side[]): PairedCase[] {
  const tools = new Set(sides.map(({ tool }) => tool));
  // A table's ids may be row numbers, and two tools have nothing in common but the input.
  const byInput =
    (tools.size > 1 || tools.has(TABLE)) && sides.every(({ results }) => results.every(({ input }) => input));
  const contentOf = ({ key, input = '', id = key }: Result) =>
    byInput ? input.trim() : tools.size > 1 ? id : key;
  const shared = new Set(
    sides.flatMap(({ results }) => {
      const ids = new Map<string, string | undefined>();
      return results.flatMap((result) => {
        const content = contentOf(result);
        if (!ids.has(content)) ids.set(content, result.id);
        return ids.get(content) === result.id ? [] : content;
      });
    }),
  );

  const cases = new Map<string, PairedCase>();
  const names = new Map<string, number>();
  for (const [at, { results }] of sides.entries()) {
    for (const result of results) {
      const content = contentOf(result);
      const key = shared.has(content) ? `${content}\n${result.id}` : content;
      let paired = cases.get(key);
      if (!paired) {
        const name = nameOf(result);
        names.set(name, (names.get(name) ?? 0) + 1);
        const id = names.get(name) === 1 ? name : `${name} #${names.get(name)}`;
        paired = {
          id,
          input: result.input || id,
          hasInput: Boolean(result.input),
          context: result.context,
          slices: result.slices ?? [],
          cluster: result.cluster ?? (shared.has(content) ? content : undefined),
          tries: sides.map(() => []),
        };
        cases.set(key, paired);
      }
      paired.tries[at]?.push(result);
    }
  }
  const all = [...cases.values()];
  for (let at = 1; at < sides.length; at++) requireSameTest(all, sides, at);
  return withUsefulSlices(all);
}

function nameOf({ id, input }: Result): string {
  return clip(((id && !/^\d+$/.test(id) ? id : input) || id || 'a case').replace(/\s+/g, ' ').trim(), 80);
}

function requireSameTest(cases: PairedCase[], sides: Side[], at: number): void {
  const [ours, theirs] = [0, at].map((side) => cases.filter(({ tries }) => tries[side]?.length)) as [
    PairedCase[],
    PairedCase[],
  ];
  const both = ours.filter(({ tries }) => tries[at]?.length).length;
  if (2 * both >= Math.min(ours.length, theirs.length)) return;
  const inputs = new Set(ours.map(({ input }) => input));
  const why =
    2 * theirs.filter(({ input }) => inputs.has(input)).length >= theirs.length
      ? 'They have the same inputs, but other checks or targets.'
      : `The one has ${examples(
          ours.flatMap(({ tries, input }) => (tries[at]?.length ? [] : input)),
          1,
        )}, and the other ${examples(
          theirs.flatMap(({ tries, input }) => (tries[0]?.length ? [] : input)),
          1,
        )}.`;
  throw new InputError(
    `${sides[0]?.name} and ${sides[at]?.name} are not the same test: of their ${grouped(ours.length)} and ${count(theirs.length, 'case')}, ${grouped(both)} pair. ${why}`,
  );
}

/** A slice of one case, or of all, can tell nothing. */
function withUsefulSlices(cases: PairedCase[]): PairedCase[] {
  const sizes = new Map(tally(cases.flatMap(({ slices }) => [...new Set(slices)])));
  const nameIn = (slice: string) => /^(.*?): /.exec(slice)?.[1];
  const values = new Map(tally([...sizes.keys()].map(nameIn)));
  const isUseful = (slice: string) => {
    const size = sizes.get(slice) ?? 0;
    return (
      size > 1 &&
      size < cases.length &&
      (nameIn(slice) === undefined || (values.get(nameIn(slice)) ?? 0) <= MOST_SLICES_A_NAME)
    );
  };
  return cases.map((each) => ({ ...each, slices: [...new Set(each.slices)].filter(isUseful) }));
}

/** A repeat that a side lacks, though it has it elsewhere and another side has its own, is a lost call. */
export function withLackingRepeats(sides: Side[], cases: PairedCase[]): PairedCase[] {
  const usual = sides.map(({ repeats }, at) => {
    const counts = cases.map(({ tries }) => tries[at]?.length ?? 0).sort((a, b) => b - a);
    return repeats ?? (counts[Math.floor(cases.length / 10)] || 1);
  });
  const lost: Result = { variant: '', key: '', scores: {}, failed: 'a repeat is not in the file' };
  return cases.map((each) => {
    const share = Math.min(
      1,
      Math.max(...each.tries.map(({ length }, at) => length / (usual[at] as number))),
    );
    const tries = each.tries.map((own, at) => {
      const due = Math.round(share * (usual[at] as number));
      return own.length === 0 || own.length >= due
        ? own
        : Array.from({ length: due }, (_, run) => own[run] ?? lost);
    });
    return { ...each, tries };
  });
}
