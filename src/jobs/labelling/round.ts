import { InputError } from '../../errors.ts';
import { countAssertions, hasAssertions } from '../../golden/cases.ts';
import { facetGroups, findFacet, isBuried, matchFacets } from '../../golden/facets.ts';
import { groupCase } from '../../golden/group/group-case.ts';
import { learnLexicon } from '../../golden/group/lexicon.ts';
import { askedLetters, openLetters } from '../../golden/label/groups.ts';
import { type QuestionStatus, statusOf } from '../../golden/label/question.ts';
import { type Agreement, agreements, blinded, secondSample } from '../../golden/label/second.ts';
import { setApart } from '../../golden/label/set-apart.ts';
import type { GoldenSet, SelectCase } from '../../golden/schema.ts';
import { LIMITS } from '../../limits.ts';
import type { Project, ProjectOptions } from '../../project/project.ts';
import { wholeNumber } from '../whole-number.ts';
import { findSelectCase, selectCases } from './questions.ts';
import { type StampOptions, stampOf } from './stamp.ts';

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
  pose(found: SelectCase): SelectCase;
  /** The groups of a posed case that an answer covers. */
  asked(posed: SelectCase): string[];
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
      pose(found) {
        // Imported labels come without groups, so the copy gets some of its own.
        const posed = blinded(found);
        const context = { lexicon: learnLexicon(posed.candidates), facetsOf: matchFacets(facets, [posed]) };
        if (!posed.groups?.length) groupCase(posed, context);
        return posed;
      },
      asked: askedLetters,
    };
  }

  if (ask !== undefined) {
    const facet = findFacet(facets, ask);
    const facetsOf = matchFacets(facets, named ?? selects);
    const asked = (found: SelectCase) => facetGroups(found, facet, facetsOf).map(({ letter }) => letter);
    const buried = (found: SelectCase) => isBuried(found, facet, facetsOf);
    const lacking = named?.find((found) => !buried(found) && asked(found).length === 0);
    if (lacking) throw new InputError(`No product of "${lacking.query}" has the facet "${facet}".`);
    // A case with no answer at all is left to the ordinary question, which settles its kinds first.
    const due = (found: SelectCase) =>
      hasAssertions(found) &&
      (buried(found) || asked(found).some((letter) => all || openLetters(found).includes(letter)));
    // An answer can change most where such products are accepted, so those cases come first.
    const accepts = ({ candidates }: SelectCase) =>
      Number(candidates.some((one) => one.label === 'accept' && facetsOf(one).includes(facet)));
    return {
      cases: named ?? selects.filter(due).sort((a, b) => accepts(b) - accepts(a)),
      pose(found) {
        const posed = structuredClone(found);
        if (buried(posed)) setApart(posed, facet, facetsOf);
        return posed;
      },
      asked,
    };
  }

  const ungrouped = named?.find(({ groups }) => !groups?.length);
  if (ungrouped)
    throw new InputError(`"${ungrouped.query}" has no groups yet. Make them with \`mihenk group\`.`);
  const having = (status: QuestionStatus) => selects.filter((found) => statusOf(found) === status);
  const grouped = selects.filter(({ groups }) => groups?.length);
  return {
    cases: named ?? (all ? grouped : [...having('open'), ...having('skipped')]),
    pose: (found) => structuredClone(found),
    asked: askedLetters,
  };
}

/** How far the labelling of the whole set has come. */
export interface LabelProgress {
  cases: Record<QuestionStatus, number>;
  assertions: { accept: number; reject: number };
  unlabelled: number;
  /** Whether any case has been given a side. */
  split: boolean;
  /** Only when a second person was asked. */
  agreements?: Agreement[];
}

export function progressOf(set: GoldenSet, { second }: RoundOptions): LabelProgress {
  const cases = { open: 0, skipped: 0, answered: 0, ungrouped: 0 };
  const totals = { accept: 0, reject: 0, unlabelled: 0 };
  for (const found of selectCases(set)) {
    if (found.candidates.length > 0) cases[statusOf(found)]++;
    const counts = countAssertions(found);
    for (const key of ['accept', 'reject', 'unlabelled'] as const) totals[key] += counts[key];
  }
  const { unlabelled, ...assertions } = totals;
  const split = set.cases.some((found) => found.split || found.standing !== 'train');
  return {
    cases,
    assertions,
    unlabelled,
    split,
    ...(second && { agreements: agreements(selectCases(set)) }),
  };
}
