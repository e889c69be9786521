import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import type { Session } from '../../src/calls/session.ts';
import { type Case, everyCase } from '../../src/cases/case.ts';
import type { Measured } from '../../src/core/loop.ts';
import { runComparisons } from '../../src/core/loop.ts';
import { planComparisons } from '../../src/core/plan.ts';
import type { Source } from '../../src/core/source.ts';
import { openProject } from '../../src/project/project.ts';
import { withSession } from '../../src/project/session.ts';
import type { Random } from '../../src/stats/random.ts';
import type { Task } from '../../src/tasks/common/task.ts';
import { TASKS } from '../../src/tasks/index.ts';
import { judge } from '../../src/verdict/judge.ts';
import type { Sides } from '../../src/verdict/pairs.ts';
import type { Plan } from '../../src/verdict/plan.ts';
import type { Verdict } from '../../src/verdict/verdict.ts';
import type { Recording } from './recording.ts';

type Scored = { kind: 'replay'; score: number };

const replayTask: Task<Case, Scored> = {
  kind: 'replay',
  schema: z.strictObject({ kind: z.literal('replay'), ...everyCase }),
  measures: [{ name: 'score', label: 'score', better: 'higher' }],
  maxima: ({ fields }) => ({ score: Number(fields?.top) }),
  labels: () => null,
  parts: () => [],
  read: (text) => ({ kind: 'replay', score: Number(text) }),
  score: (_, { score }) => ({ values: { score } }),
};
TASKS.push(replayTask);

export interface Replayed extends Source {
  /** The replies drawn so far. */
  drawn: Map<string, Scored>;
}

interface ReplayOptions {
  /** Changes a score as it is drawn. */
  harm?(score: number, testCase: Case): number;
  /** It has one run and cannot be asked again. */
  recorded?: 1;
}

/** A source whose every call draws one of the case's recorded runs. Cases of one cluster share the draw, as they shared a call. */
export function replayed(
  recording: Recording,
  variant: string,
  random: Random,
  options: ReplayOptions = {},
): Replayed {
  const drawn = new Map<string, Scored>();
  const draws = new Map<string, number>();
  const name = `${variant} ${random()}`;
  const source: Replayed = {
    name,
    description: name,
    fingerprint: name,
    drawn,
    recorded: options.recorded,
    async decide(testCase, repeat) {
      const key = `${testCase.query} ${repeat}`;
      if (!drawn.has(key)) {
        const call = `${testCase.cluster ?? testCase.query} ${repeat}`;
        if (!draws.has(call)) draws.set(call, random());
        const runs = recording.runs.get(variant)?.get(testCase.query) ?? [];
        const score = runs[Math.floor((draws.get(call) as number) * runs.length)] as number;
        drawn.set(key, { kind: 'replay', score: options.harm?.(score, testCase) ?? score });
      }
      return drawn.get(key) as Scored;
    },
  };
  return source;
}

/** Gives the verdict, and the calls a case that it took. */
export type Compare = (
  sides: Sides<Replayed>,
  cases: Case[],
  question?: Plan['question'],
) => Promise<Verdict & { calls: number }>;

/** Runs `work` with a function that plans, loops and judges exactly as `mihenk compare` does. */
export async function withProductLoop<Result>(work: (compare: Compare) => Promise<Result>): Promise<Result> {
  const dir = mkdtempSync(join(tmpdir(), 'mihenk-bench-'));
  const project = openProject({ dir });
  const compareIn =
    (session: Session): Compare =>
    async ({ baseline, candidate }, cases, question = 'gain') => {
      const planned = planComparisons(baseline, [candidate], cases, { question });
      const [{ plan, scored }] = (await runComparisons(session, planned)) as [Measured];
      const verdict = judge(plan, scored);
      return { ...verdict, calls: (baseline.drawn.size + candidate.drawn.size) / cases.length };
    };
  return withSession(project, {}, 'replay', (session) => work(compareIn(session))).finally(() =>
    rmSync(dir, { recursive: true }),
  );
}
