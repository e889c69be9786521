import * as z from 'zod';
import type { Case } from '../../cases/case.ts';
import type { Terms } from '../../core/plan.ts';
import { InputError } from '../../errors.ts';
import { checkOptions } from '../../project/check-options.ts';
import { endingOf } from '../../report/path.ts';
import { taskOf } from '../../tasks/index.ts';
import { examples } from '../../text/phrases.ts';
import { termKey } from '../../text/term.ts';
import { REQUIREMENTS, type Requirement } from '../../verdict/plan.ts';

/** What any comparison may be asked, whatever its sources. */
export interface QuestionAsked {
  /** `no-harm` asks whether harm is ruled out, and `not-worse` whether it is shown, in place of whether it is better. */
  require?: Requirement;
  /** Asks whether it is as good, and cheaper or faster. */
  for?: 'cost' | 'latency';
  /** Slices that may get worse, besides any in the settings. */
  waive?: string[];
  /** The tolerated harm, as a share of the scale. Default 0.01. A project's own comparisons take it from the settings. */
  margin?: number;
  /** A file to write the verdict to: `.html`, `.md` or JUnit `.xml`. Its path starts from the current folder. */
  report?: string;
}

const QUESTION = z.object({
  require: z.enum(REQUIREMENTS, 'it takes adopt, no-harm or not-worse.').optional(),
  for: z.enum(['cost', 'latency'], 'it takes cost or latency.').optional(),
  exchangeRate: z
    .number()
    .min(0.01, 'it must be from 0.01 to 100.')
    .max(100, 'it must be from 0.01 to 100.')
    .optional(),
  margin: z.number().min(0).max(1, 'it is a share of the scale, such as 0.02.').optional(),
});

/** Other unknown keys are harmless. Passing over one of these would quietly ask an easier question. */
const MISSPELLINGS = new Map([
  ['scorer', 'scorers'],
  ['requires', 'require'],
  ['required', 'require'],
  ['repeat', 'repeats'],
]);

/** Fails before anything is read or bought. */
export function checkQuestion(options: QuestionAsked): void {
  const misspelt = Object.keys(options).find((key) => MISSPELLINGS.has(key));
  if (misspelt)
    throw new InputError(`There is no option "${misspelt}". It is spelled "${MISSPELLINGS.get(misspelt)}".`);
  checkOptions(QUESTION, options);
  if (options.report !== undefined) endingOf(options.report);
}

export function termsOf({ require, for: saving, waive, margin }: QuestionAsked, cases: Case[]): Terms {
  const gate = require === 'adopt' ? undefined : require;
  return {
    question: saving ? 'no-harm' : (gate ?? 'gain'),
    require,
    saving,
    margin,
    waived: sliceNames(cases, waive),
  };
}

/** The typed slices, as the set spells them. A misspelt one would silently waive nothing. */
function sliceNames(cases: Case[], typed: string[] = []): string[] {
  if (typed.length === 0) return [];
  const known = [
    ...new Set(
      cases.flatMap((testCase) => [
        ...(testCase.slices ?? []),
        ...Object.keys(taskOf(testCase).partMaxima?.(testCase) ?? {}),
      ]),
    ),
  ];
  return typed.flatMap((name) => {
    const matches = known.filter((each) => termKey(each) === termKey(name));
    if (matches.length > 0) return matches;
    throw new InputError(
      `There is no slice "${name}" to waive.${known.length > 0 ? ` The set has ${examples(known, 8)}.` : ''}`,
    );
  });
}
