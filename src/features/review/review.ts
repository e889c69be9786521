import { resolve } from 'node:path';
import { InputError } from '../../errors.ts';
import { comparableCases, editedSince } from '../../project/load-variant.ts';
import type { VerdictEntry } from '../../project/past-verdicts.ts';
import { fromStore, pastVerdicts } from '../../project/past-verdicts.ts';
import type { Project } from '../../project/project.ts';
import { openProject, readSet } from '../../project/project.ts';
import type { CallOptions } from '../../project/session.ts';
import type { StampOptions } from '../../project/stamp.ts';
import { readEvidence } from '../../project/stored-evidence.ts';
import { offersItems } from '../../tasks/index.ts';
import type { Sides } from '../../verdict/pairs.ts';
import { bySide } from '../../verdict/pairs.ts';
import type { Plan } from '../../verdict/plan.ts';
import { compareMany } from '../compare/compare.ts';
import type { CompareManyOptions } from '../compare/options.ts';
import { type AnswersSaved, type ReviewAnswer, saveAnswers } from './answers.ts';
import { type ReviewState, reviewState } from './questions.ts';
import { readSheet, refuseToLose, writeSheet } from './sheet.ts';

/** A sheet goes out and comes back, so it is worth this many rows. */
const SHEET_ROWS = 80;

export interface ReviewOptions extends CallOptions, StampOptions {
  /** Default: those of the latest verdict. */
  baseline?: string;
  candidate?: string;
  /** Answers to save first: a filled-in sheet, or a list. */
  answers?: string | ReviewAnswer[];
  /** The encoding of that sheet. Default: UTF-8. */
  encoding?: string;
  /** A .csv, .tsv, .xlsx or .jsonl file to write the next questions to. */
  sheet?: string;
}

export interface Reviewed extends ReviewState, Partial<AnswersSaved> {
  /** Rows of the sheet that had no answer. */
  blank?: number;
  sheet?: string;
  /** The arguments of the `compare` that gives the verdict. */
  candidates: string[];
  plan: Plan;
}

/**
 * Saves any answers, and gives the labels or grades that a comparison needs next. It runs the comparison
 * where that lacks replies.
 *
 * @example
 * const { questions } = await review({ baseline: 'baseline', candidate: 'candidate' });
 * await review({ answers: questions.map((question) => ({ ...question, label: ask(question) })) });
 */
export async function review(options: ReviewOptions = {}): Promise<Reviewed> {
  const project = openProject(options);
  const path = (file: string) => resolve(options.dir ?? '.', file);
  const { baseline, candidate } = sidesOf(project, options);
  const entries = () => verdictsOn(project, baseline, candidate);
  const stored = (some: VerdictEntry[]) =>
    fromStore(project, (store) =>
      [...new Set(some.map(({ replies }) => replies))].flatMap((id) => readEvidence(store, id) ?? []),
    ) ?? [];
  const asking = () => stored([...entries(), ...verdictsOn(project, candidate, baseline)]);

  const { answers, blank } =
    typeof options.answers === 'string'
      ? await readSheet(path(options.answers), options.encoding)
      : { answers: options.answers, blank: undefined };
  const saved = answers && (await saveAnswers(project, asking(), answers, options));
  const set = readSet(project);
  if (options.sheet !== undefined) await refuseToLose(path(options.sheet), set, asking());

  const stateOf = (entry: VerdictEntry | undefined) => {
    const [evidence] = entry ? stored([entry]) : [];
    return (
      entry &&
      evidence &&
      reviewState(project, set, { entry, evidence }, options.sheet === undefined ? 1 : SHEET_ROWS)
    );
  };
  const [last] = entries();
  const candidates = last?.among
    ? pastVerdicts(project)
        .filter(({ id }) => last.among?.includes(id))
        .map((each) => each.candidate.name)
    : [candidate];
  const isCurrent =
    last &&
    (await editedSince(project, set, last)).length === 0 &&
    (last.plan.sizes?.at(-1) ?? last.cases) >= comparableCases(set).cases.length;
  let state = isCurrent ? stateOf(last) : undefined;
  if (!state || state.needsCalls) {
    // The sheet's options would be taken for those of a table of cases.
    const { sheet: _, encoding: __, ...calling } = options;
    await compareMany({ ...calling, ...(last && askedAs(last.plan)), baseline, candidates });
    state = stateOf(entries()[0]) as ReviewState;
  }
  if (options.sheet !== undefined)
    await writeSheet(path(options.sheet), state.questions, set.cases.some(offersItems));
  return {
    ...state,
    ...saved,
    blank,
    sheet: options.sheet,
    candidates,
    plan: (entries()[0] as VerdictEntry).plan,
  };
}

function sidesOf(project: Project, { baseline, candidate }: ReviewOptions): Sides<string> {
  if (baseline !== undefined && candidate !== undefined) return { baseline, candidate };
  const latest = baseline === undefined && candidate === undefined && pastVerdicts(project).at(-1);
  if (latest) return bySide((side) => latest[side].name);
  throw new InputError('Name the two variants, as in `mihenk review baseline candidate`.');
}

/** The latest first. */
function verdictsOn(project: Project, baseline: string, candidate: string): VerdictEntry[] {
  return pastVerdicts(project)
    .filter(
      (entry) =>
        entry.baseline.name === baseline &&
        entry.candidate.name === candidate &&
        entry.plan.question !== 'probe',
    )
    .reverse();
}

/** The options that ask a plan's question again. */
function askedAs({
  require,
  saving,
  exchangeRate,
  waived,
  targets,
  fixed,
  repeats,
  recorded,
}: Plan): Partial<CompareManyOptions> {
  return {
    for: saving,
    exchangeRate,
    waive: waived,
    targets,
    require,
    repeats: fixed && !recorded && repeats > 1 ? repeats : undefined,
  };
}
