import type { Case, GoldenSet } from '../cases/case.ts';
import { type PlannedComparison, planComparisons, type Terms } from '../core/plan.ts';
import type { Source } from '../core/source.ts';
import { isVariant } from '../sources/variant/variant.ts';
import type { Project } from './project.ts';
import { casesNamedByChange } from './variants.ts';

/** The terms, with the project's settings for what they leave open. */
export function withSettings({ settings }: Project, terms: Terms): Terms {
  const { margin, exchangeRate, waive = [] } = settings.verdict;
  return {
    ...terms,
    margin: terms.margin ?? margin,
    exchangeRate: terms.exchangeRate ?? exchangeRate,
    waived: [...waive, ...(terms.waived ?? [])],
  };
}

/** Plans comparisons under the project's settings, and finds the cases that each candidate's new text names. */
export async function planInProject(
  project: Project,
  set: GoldenSet,
  sides: { baseline: Source; candidates: Source[] },
  cases: Case[],
  terms: Terms,
): Promise<PlannedComparison[]> {
  const planned: PlannedComparison[] = [];
  for (const each of planComparisons(sides.baseline, sides.candidates, cases, withSettings(project, terms))) {
    const { baseline, candidate } = each.main;
    const named = isVariant(candidate)
      ? await casesNamedByChange(
          set,
          each.cases,
          isVariant(baseline) ? baseline.files : undefined,
          candidate.files,
        )
      : undefined;
    planned.push({ ...each, named, tryFirst: each.tryFirst && { ...each.tryFirst, named } });
  }
  return planned;
}
