import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import * as z from 'zod';
import { caseId, labelSchema } from '../cases/case.ts';
import { InputError } from '../errors.ts';
import { audit } from '../features/audit/audit.ts';
import { settleFinding, unsettleFinding } from '../features/audit/settle.ts';
import { estimateCompare } from '../features/compare/estimate.ts';
import { history } from '../features/history/history.ts';
import { holdoutStatus } from '../features/holdout/status.ts';
import { init } from '../features/init/init.ts';
import { saveAnswers } from '../features/review/answers.ts';
import { reviewState } from '../features/review/questions.ts';
import { split } from '../features/split/split.ts';
import { pastSweeps, sweepView } from '../features/sweep/past-sweeps.ts';
import { fromStore, pastVerdicts } from '../project/past-verdicts.ts';
import { caseView } from '../report/verdict/case-view.ts';
import { answerFacet, auditView } from '../search/audit/for-page.ts';
import { isSelect } from '../search/case.ts';
import { findSelectCase } from '../search/find-case.ts';
import { group } from '../search/group/group.ts';
import { editSchema } from '../search/label/edit.ts';
import { questionOf, statusOf } from '../search/label/question.ts';
import { saveEdits, type Undo, undoEdit } from '../search/label/save-edit.ts';
import { policiesAreStale, writePolicies } from '../search/policies/write-policies.ts';
import { hasContent, subjectsOf } from '../tasks/index.ts';
import { termKey } from '../text/term.ts';
import type { Reader } from './reader.ts';
import type { Runner } from './running.ts';
import { importUpload, missingStep } from './set-up.ts';
import { difference, lastCommit } from './variants-view.ts';

const asRead = { case: z.string(), digest: z.string() };
// The job checks a snapshot as it does a file.
const undo = { ...asRead, snapshot: z.custom<Undo['snapshot']>() };
const sides = { baseline: z.string(), candidate: z.string() };
const comparison = {
  ...sides,
  repeats: z.number().optional(),
  require: z.enum(['no-harm', 'not-worse']).optional(),
  for: z.enum(['cost', 'latency']).optional(),
  maxCost: z.number().optional(),
};

const upload = z.strictObject({ name: z.string(), base64: z.string() });
const importing = {
  table: upload,
  catalog: upload.optional(),
  acceptFrom: z.number().optional(),
  accept: z.array(z.string()).optional(),
  columns: z.record(z.string(), z.string()).optional(),
  ignore: z.array(z.string()).optional(),
  encoding: z.string().optional(),
  sheet: z.string().optional(),
  overwrite: z.boolean().optional(),
};

/** A call whose input is checked first. Unknown keys are refused, so the page cannot name another folder. */
function call<Shape extends z.ZodRawShape, Result>(
  shape: Shape,
  answer: (input: z.infer<z.ZodObject<Shape>>) => Result | Promise<Result>,
) {
  return async (input: z.infer<z.ZodObject<Shape>>): Promise<Result> => {
    const parsed = z.strictObject(shape).safeParse(input);
    if (!parsed.success) throw new InputError(`The request is malformed: ${z.prettifyError(parsed.error)}`);
    return answer(parsed.data);
  };
}

/** All that the page can ask. It imports this object's type, so the two cannot drift apart. */
export function createApi(reader: Reader, runner: Runner, by: string | undefined) {
  const { dir } = reader.project();
  const hasSet = () => existsSync(reader.project().setPath);
  const cases = () => (hasSet() ? reader.set().cases : []);

  return {
    project: call({}, () => {
      const project = reader.project();
      const { variants, maxCost } = project.settings;
      const latest = pastVerdicts(project).at(-1);
      const compared = latest && { baseline: latest.baseline.name, candidate: latest.candidate.name };

      return {
        name: basename(dir),
        variants: Object.keys(variants),
        commit: lastCommit(project),
        maxCost,
        compared,
      };
    }),

    missingStep: call({}, () => missingStep(reader.project(), cases())),
    import: call(importing, (input) => importUpload({ ...input, dir })),
    group: call({}, async () => (await group({ dir })).placed),
    split: call({}, async () => (await split({ dir })).holdout),
    init: call({}, async () => (await init({ dir })).created),
    search: call({ text: z.string() }, ({ text }) => {
      const key = termKey(text);
      return cases()
        .filter((testCase) => subjectsOf(testCase).some(({ id, name = id }) => termKey(name).includes(key)))
        .map(caseId);
    }),

    verdict: call({ id: z.string().optional() }, ({ id }) => reader.verdict(id)?.view ?? null),
    fullVerdict: call({ id: z.string() }, ({ id }) => reader.verdict(id)?.inFull() ?? null),
    case: call({ verdict: z.string(), id: z.string() }, ({ verdict, id }) => {
      const scored = reader.verdict(verdict);
      const view = scored && fromStore(reader.project(), (store) => caseView(scored, id, store));
      if (!view) throw new InputError('The replies behind this verdict are no longer in the store.');
      return view;
    }),

    review: call({ id: z.string().optional() }, ({ id }) => {
      const past = reader.past(id);
      return past ? { ...reviewState(reader.project(), reader.set(), past), plan: past.entry.plan } : null;
    }),
    answers: call(
      {
        verdict: z.string(),
        answers: z.array(z.strictObject({ case: z.string(), id: z.string(), label: labelSchema.nullable() })),
      },
      ({ verdict, answers }) =>
        saveAnswers(reader.project(), [reader.past(verdict)?.evidence ?? []].flat(), answers, { by }),
    ),

    terms: call({}, () =>
      cases()
        .filter(isSelect)
        .filter(hasContent)
        .map((testCase) => ({
          case: caseId(testCase),
          query: testCase.query,
          status: statusOf(testCase),
        })),
    ),
    questions: call({ cases: z.array(z.string()).max(100) }, ({ cases }) => {
      const set = reader.set();
      return cases.map((id) => questionOf(findSelectCase(set, id)));
    }),
    edits: call({ edits: z.array(z.strictObject({ ...asRead, edit: editSchema })) }, ({ edits }) =>
      saveEdits(reader.project(), edits, by),
    ),
    undo: call(undo, (input) => undoEdit({ ...input, dir })),
    policiesAreStale: call({}, () => hasSet() && policiesAreStale(reader.project(), reader.set())),
    policies: call({}, () => writePolicies({ dir })),

    audit: call({}, async () => (hasSet() ? auditView(reader.set(), await audit({ dir })) : null)),
    settle: call({ id: z.string(), choice: z.string() }, (input) => settleFinding({ ...input, dir, by })),
    unsettle: call(
      {
        id: z.string(),
        cases: z.array(z.strictObject({ ...undo, snapshot: z.unknown() })),
      },
      (input) => unsettleFinding({ ...input, dir }),
    ),
    answerFacet: call({ ...asRead, facet: z.string(), label: z.enum(['accept', 'reject']) }, (input) =>
      answerFacet(reader.project(), reader.set(), { ...input, by }),
    ),

    difference: call(sides, (names) => difference(reader.project(), names)),
    estimate: call(comparison, async (options) => {
      const warnings = new Set<string>();
      const estimate = await estimateCompare({ ...options, dir, onWarning: (text) => warnings.add(text) });
      return { ...estimate, warnings: [...warnings] };
    }),
    start: call(comparison, (options) => runner.start(options, dir)),
    running: call({}, runner.status),
    stop: call({}, () => runner.stop().then(runner.status)),

    sweeps: call({}, () => pastSweeps(reader.project())),
    sweep: call({ id: z.string() }, ({ id }) => sweepView(reader.project(), reader.set(), id)),
    history: call({}, () => history({ dir })),
    holdout: call({}, () => (hasSet() ? holdoutStatus({ dir }) : null)),
  };
}

export type Api = ReturnType<typeof createApi>;
