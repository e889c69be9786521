import type { GoldenSet } from '../../cases/case.ts';
import { InputError, messageOf } from '../../errors.ts';
import type { Hinting, Hints } from '../../tasks/common/hints.ts';
import type { TextFile } from '../../text/liquid.ts';
import { termKey } from '../../text/term.ts';
import { isSelect, type SelectCase } from '../case.ts';
import { selectReview } from '../review.ts';
import { policyLine } from './line.ts';

const POLICIES_FORMAT = 1;

/** The content of policies.json: one line a term. */
export interface Policies {
  format: typeof POLICIES_FORMAT;
  policies: Record<string, string>;
}

/** The policies of the train cases. A term that is also spelled by a holdout or seen case gets none. */
export function makePolicies(set: GoldenSet): Policies {
  const withheld = new Set(
    set.cases.filter(({ standing }) => standing !== 'train').map(({ query }) => termKey(query)),
  );
  const byTerm = new Map<string, SelectCase[]>();
  for (const testCase of set.cases) {
    if (!isSelect(testCase) || withheld.has(termKey(testCase.query))) continue;
    byTerm.set(testCase.query, [
      ...(byTerm.get(testCase.query) ?? []),
      selectReview.lacksLabels(testCase) ? selectReview.unpicked(testCase) : testCase,
    ]);
  }
  const lines = [...byTerm].flatMap(([term, cases]) => {
    const line = policyLine(cases);
    return line === undefined ? [] : [[term, line] as const];
  });
  return { format: POLICIES_FORMAT, policies: Object.fromEntries(lines) };
}

export function formatPolicies(policies: Policies): string {
  return `${JSON.stringify(policies, null, 2)}\n`;
}

export function parsePolicies(text: string, file: string): Policies {
  const refuse = (problem: string) =>
    new InputError(`${problem} Write it afresh with \`mihenk policies\`.`, { file });
  let json: { format?: unknown; policies?: unknown } | null;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw refuse(`this is not valid JSON: ${messageOf(error)}.`);
  }
  if (typeof json?.format === 'number' && json.format > POLICIES_FORMAT) {
    throw new InputError(`format ${json.format} was written by a newer mihenk. Upgrade to open it.`, {
      file,
    });
  }
  const policies = json?.policies;
  if (
    json?.format !== POLICIES_FORMAT ||
    !policies ||
    typeof policies !== 'object' ||
    Array.isArray(policies)
  ) {
    throw refuse('a policies file looks like {"format": 1, "policies": {"term": "one line"}}.');
  }
  for (const [term, line] of Object.entries(policies)) {
    if (typeof line !== 'string') throw refuse(`the policy for "${term}" is not text.`);
  }
  return { format: POLICIES_FORMAT, policies: policies as Record<string, string> };
}

const linesByKey = new WeakMap<Policies, Map<string, string>>();

/** The policy for a term as a shopper typed it: by its exact spelling, or else by its key. */
export function policyFor(policies: Policies, term: string): string | null {
  if (Object.hasOwn(policies.policies, term)) return policies.policies[term] ?? null;
  let lines = linesByKey.get(policies);
  if (!lines) {
    lines = new Map(Object.entries(policies.policies).map(([known, line]) => [termKey(known), line]));
    linesByKey.set(policies, lines);
  }
  return lines.get(termKey(term)) ?? null;
}

/** The terms whose policy is missing, out of date or no longer due. */
export function stalePolicies(policies: Policies, set: GoldenSet): string[] {
  const written = new Map(Object.entries(policies.policies));
  const due = new Map(Object.entries(makePolicies(set).policies));
  return [...new Set([...due.keys(), ...written.keys()])].filter(
    (term) => written.get(term) !== due.get(term),
  );
}

function asHints(policies: Policies): Hints {
  return {
    lineFor: (query) => policyFor(policies, query),
    queries: Object.keys(policies.policies),
    staleIn: (set) => stalePolicies(policies, set),
  };
}

/** Policies as the rest of mihenk knows them. */
export const policyHints: Hinting = {
  read: ({ text, file }) => asHints(parsePolicies(text, file)),
  dueFor: (set) => asHints(makePolicies(set)),
  textFor: (set) => formatPolicies(makePolicies(set)),
  textWithout,
  refuseOtherFile,
};

function textWithout({ text, file }: TextFile, terms: string[]): string | undefined {
  const keys = new Set(terms.map(termKey));
  const before = parsePolicies(text, file);
  const entries = Object.entries(before.policies);
  const kept = entries.filter(([term]) => !keys.has(termKey(term)));
  return kept.length < entries.length
    ? formatPolicies({ ...before, policies: Object.fromEntries(kept) })
    : undefined;
}

/** A slip in the settings must not cost the user their set, or policies that they wrote by hand. */
function refuseOtherFile({ text, file }: TextFile): void {
  if (/"policies"\s*:|^[\s{}]*$/.test(text)) return;
  throw new InputError('this file is not one that `mihenk policies` wrote. Move it away, or name another.', {
    file,
  });
}
