import type { GoldenSet } from '../../cases/case.ts';
import { InputError } from '../../errors.ts';
import { LIMITS, wholeNumber } from '../../limits.ts';
import type { Project, ProjectOptions } from '../../project/project.ts';
import { type StampOptions, stampOf } from '../../project/stamp.ts';
import { countLabels, hasAssertions, type LabelCounts } from '../../tasks/index.ts';
import { type SelectCase, selectCases } from '../case.ts';
import { facetGroups, findFacet, isBuried, matchFacets } from '../facets.ts';
import { findSelectCase } from '../find-case.ts';
import { groupCase } from '../group/group-case.ts';
import { learnLexicon } from '../group/lexicon.ts';
import { askedLetters, openLetters } from '../groups.ts';
import { type QuestionStatus, statusOf } from './question.ts';
import { type Agreement, agreements, blinded, secondSample } from './second.ts';
import { setApart } from './set-apart.ts';

/** Which questions to put, and to whom. */
export interface RoundOptions extends ProjectOptions, StampOptions {
  /** Queries or ids, answered or not. Default: the cases that await an answer. */
  cases?: string[];
  /** Also the cases that are answered. */
  all?: boolean;
  /** Ask only about this facet, in each case where it was buried. */
  ask?: string;
  /** Ask a second person, blind. Their answers are kept beside the labels and change none. */
  second?: boolean;
  /** How many cases a second person is asked. Default 20. */
  sample?: number;
}

/** One pass over some cases: the ordinary question, a facet's, or a second person's. */
export interface Round {
  cases: SelectCase[];
  /** A copy of the case as it is put to the person. */
  copyToShow(testCase: SelectCase): SelectCase;
  /** The groups of such a copy that an answer covers. */
  asked(shown: SelectCase): string[];
}

export function planRound(project: Project, set: GoldenSet, options: RoundOptions): Round {
  const { ask, second, all, sample } = options;
  if (ask !== undefined && second) throw new InputError('Use --ask or --second, not both.');
  if (sample !== undefined && !second) throw new InputError('--sample goes with --second.');
  const selects = selectCases(set);
  if (selects.length === 0 && set.cases.length > 0) {
    throw new InputError(
      'The set has only answer cases. Their checks come from a table: `mihenk import FILE`.',
    );
  }
  const named = options.cases?.length
    ? [...new Set(options.cases.map((typed) => findSelectCase(set, typed)))]
    : undefined;
  const { facets } = project.settings;

  if (second) {
    const { by } = stampOf(project.dir, options);
    const drawn = named ?? secondSample(selects, wholeNumber('sample', sample ?? 20, LIMITS.cases));
    if (drawn.length === 0) throw new InputError('No case is labelled yet. Start with `mihenk label`.');
    return {
      cases: drawn.filter(({ seconds }) => named || all || !seconds?.some((other) => other.by === by)),
      copyToShow(testCase) {
        // Imported labels come without groups, so the copy gets some of its own.
        const shown = blinded(testCase);
        const context = { lexicon: learnLexicon(shown.candidates), facetsOf: matchFacets(facets, [shown]) };
        if (!shown.groups?.length) groupCase(shown, context);
        return shown;
      },
      asked: askedLetters,
    };
  }

  if (ask !== undefined) {
    const facet = findFacet(facets, ask);
    const facetsOf = matchFacets(facets, named ?? selects);
    const asked = (testCase: SelectCase) =>
      facetGroups(testCase, facet, facetsOf).map(({ letter }) => letter);
    const buried = (testCase: SelectCase) => isBuried(testCase, facet, facetsOf);
    const lacking = named?.find((testCase) => !buried(testCase) && asked(testCase).length === 0);
    if (lacking) throw new InputError(`No product of "${lacking.query}" has the facet "${facet}".`);
    // A case with no answer at all is left to the ordinary question, which settles its kinds first.
    const due = (testCase: SelectCase) =>
      hasAssertions(testCase) &&
      (buried(testCase) || asked(testCase).some((letter) => all || openLetters(testCase).includes(letter)));
    // An answer can change most where such products are accepted, so those cases come first.
    const accepts = ({ candidates }: SelectCase) =>
      Number(candidates.some((one) => one.label === 'accept' && facetsOf(one).includes(facet)));
    return {
      cases: named ?? selects.filter(due).sort((a, b) => accepts(b) - accepts(a)),
      copyToShow(testCase) {
        const shown = structuredClone(testCase);
        if (buried(shown)) setApart(shown, facet, facetsOf);
        return shown;
      },
      asked,
    };
  }

  const ungrouped = named?.find(({ groups }) => !groups?.length);
  if (ungrouped)
    throw new InputError(`"${ungrouped.query}" has no groups yet. Make them with \`mihenk group\`.`);
  const having = (status: QuestionStatus) => selects.filter((testCase) => statusOf(testCase) === status);
  const grouped = selects.filter(({ groups }) => groups?.length);
  return {
    cases: named ?? (all ? grouped : [...having('open'), ...having('skipped')]),
    copyToShow: (testCase) => structuredClone(testCase),
    asked: askedLetters,
  };
}

/** How far the labelling of the whole set has come. */
export interface LabelProgress extends LabelCounts {
  cases: Record<QuestionStatus, number>;
  /** Whether any case has been given a side. */
  split: boolean;
  /** Only when a second person was asked. */
  agreements?: Agreement[];
}

export function progressOf(set: GoldenSet, { second }: RoundOptions): LabelProgress {
  const cases = { open: 0, skipped: 0, answered: 0, ungrouped: 0 };
  for (const testCase of selectCases(set)) if (testCase.candidates.length > 0) cases[statusOf(testCase)]++;
  const split = set.cases.some((testCase) => testCase.split || testCase.standing !== 'train');
  return {
    cases,
    ...countLabels(selectCases(set)),
    split,
    ...(second && { agreements: agreements(selectCases(set)) }),
  };
}
