import * as z from 'zod';
import type { Case } from '../../cases/case.ts';
import { InputError } from '../../errors.ts';
import { taskOf } from '../../tasks/index.ts';
import { examples } from '../../text/phrases.ts';
import { termKey } from '../../text/term.ts';
import type { Plan } from '../../verdict/plan.ts';
import type { Verdict } from '../../verdict/verdict.ts';
import { lacksEvidence } from '../../verdict/verdict.ts';

const REQUIREMENTS = ['adopt', 'no-harm', 'not-worse'] as const;

/** What any comparison may be asked, live or from files. */
export interface Asked {
  /** `no-harm` asks whether harm is ruled out, and `not-worse` whether it is shown, in place of whether it is better. */
  require?: (typeof REQUIREMENTS)[number];
  /** Asks whether it is as good, and cheaper or faster. */
  for?: 'cost' | 'latency';
  /** Slices that may get worse, besides any in the settings. */
  waive?: string[];
}

export const ASKED = z.object({
  require: z.enum(REQUIREMENTS, 'it takes adopt, no-harm or not-worse.').optional(),
  for: z.enum(['cost', 'latency'], 'it takes cost or latency.').optional(),
  exchangeRate: z
    .number()
    .min(0.01, 'it must be from 0.01 to 100.')
    .max(100, 'it must be from 0.01 to 100.')
    .optional(),
  margin: z.number().min(0).max(1, 'it is a share of the scale, such as 0.02.').optional(),
});

export function questionAsked({ require, for: saving }: Asked): Plan['question'] {
  if (saving) return 'no-harm';
  return require === undefined || require === 'adopt' ? 'gain' : require;
}

export function meets(requirement: NonNullable<Asked['require']>, result: Verdict): boolean {
  const { verdict, gate } = result;
  return {
    adopt: verdict === 'adopt',
    'no-harm': gate === 'passed',
    'not-worse': gate !== 'harm-found' && !lacksEvidence(result),
  }[requirement];
}

/** The typed slices, as the set spells them. A misspelt one would silently waive nothing. */
export function sliceNames(cases: Case[], typed: string[] = []): string[] {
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
