import { randomUUID } from 'node:crypto';
import { TEMPORARY } from '../calls/store/temporary-series.ts';
import { type Case, caseId } from '../cases/case.ts';
import { asText, inputOf } from '../cases/inline.ts';
import type { Source } from '../core/source.ts';
import { InputError, messageOf } from '../errors.ts';
import { CallError, type ModelRequest, type Reply } from '../models/model.ts';
import type { ModelRef } from '../models/model-ref.ts';
import { withRetries } from '../models/retry.ts';
import { RETURNED, type Returned } from '../scorers/returned.ts';
import { type Decision, invalid, isMissing, isUnusable, missing } from '../tasks/common/decision.ts';
import { taskOf } from '../tasks/index.ts';
import { digest } from '../text/digest.ts';
import { clip } from '../text/phrases.ts';
import type { SourceKind } from './kind.ts';
import { readOutput } from './read-output.ts';

export type InlineFunction<Input = never, Output = unknown> = (input: Input) => Output | Promise<Output>;

/** A function of the input, in this process. */
export const inlineFunction: SourceKind<InlineFunction> = {
  matches: (given): given is InlineFunction => typeof given === 'function',
  load: (given, { name }) => functionSource(given, name),
};

/** How often a call that throws is tried again. */
const RETRIES = 2;
const THREW = 'it threw: ';

/** A reply that also has what the function returned, or why the call was lost. */
type FunctionReply = Reply & Returned & { lost?: string };

/** Each function's own id, so that one function on both sides is known to be the same. */
const ids = new WeakMap<InlineFunction, string>();

export function functionSource(run: InlineFunction, name: string): Source {
  const id = ids.get(run) ?? randomUUID();
  ids.set(run, id);
  const cases = new WeakMap<ModelRequest, Case>();
  const modelRef: ModelRef = {
    name,
    identity: digest(['function', name]),
    builtin: false,
    billed: false,
    inProcess: true,
    price: async () => undefined,
    open: async () => ({
      call: (request, { signal, stop }) => untilAborted(signal, ask(run, cases.get(request) as Case, stop)),
    }),
  };
  // What a function closes over cannot be seen, so its replies serve this comparison alone.
  const ownSeries = `${TEMPORARY}${randomUUID()}:`;
  return {
    name,
    description: run.name ? `the function ${run.name}` : 'a function',
    fingerprint: id,
    modelRef,
    pinned: true,
    check(asked) {
      if (asked.some((testCase) => taskOf(testCase).items))
        throw new InputError(
          `"${name}" is a function of the input, and these cases offer items to pick from. Give it as a "module".`,
        );
    },
    calls(testCase, repeat, series = '') {
      const { query, fields } = testCase;
      const body: ModelRequest = { input: { query, fields }, prompt: '' };
      cases.set(body, testCase);
      return [
        {
          modelRef,
          variant: name,
          body,
          request: `${name}\n${caseId(testCase)}`,
          series: ownSeries + series,
          repeat,
        },
      ];
    },
    decide: (testCase, _, [reply]) => decisionIn(testCase, reply as FunctionReply),
    checkDecisions(decisions) {
      const causes = decisions.map(causeOfThrow);
      if (causes.length > 0 && causes.every(Boolean))
        throw new InputError(`Every call of "${name}" failed, as with: ${causes[0]}`);
    },
  };
}

function decisionIn(testCase: Case, reply: FunctionReply): Decision {
  if (reply.lost !== undefined) return missing(reply.lost);
  if (reply.status === 'invalid') return invalid(THREW + reply.stopReason);
  const decision: Decision & Returned = { ...readOutput(testCase, reply.text), [RETURNED]: reply[RETURNED] };
  return decision;
}

function causeOfThrow(decision: Decision): string | undefined {
  if (isMissing(decision)) return decision.detail;
  return isUnusable(decision) && decision.detail.startsWith(THREW)
    ? decision.detail.slice(THREW.length)
    : undefined;
}

/** A function that keeps throwing is wrong, unless what it throws says that a service is down. Then the call is lost. */
async function ask(run: InlineFunction, testCase: Case, stop?: AbortSignal): Promise<FunctionReply> {
  const causes: string[] = [];
  const attempt = async (): Promise<FunctionReply> => {
    try {
      const reply = await timed(run, inputOf(testCase));
      return causes.length > 0 ? { ...reply, retried: [...new Set(causes)] } : reply;
    } catch (error) {
      const cause = clip(messageOf(error) || 'no message', 200);
      causes.push(cause);
      if (isOutage(error)) throw new CallError(cause, 'passing');
      return causes.length > RETRIES ? { status: 'invalid', text: '', stopReason: cause } : attempt();
    }
  };
  return withRetries({ retries: RETRIES, stop }, attempt).catch((error) => {
    if (!(error instanceof CallError)) throw error;
    return { status: 'invalid', text: '', lost: error.message };
  });
}

async function timed(run: InlineFunction, input: unknown): Promise<FunctionReply> {
  const start = performance.now();
  const returned = run(input as never);
  // Waiting would let other calls run, and their time would be counted too.
  const value = typeof Object(returned).then === 'function' ? await returned : returned;
  const last = performance.now() - start;
  return { status: 'complete', text: asText(value), latency: { last }, [RETURNED]: { value } };
}

const OUTAGE =
  /rate.?limit|too many requests|\b429\b|overloaded|timed? ?out|fetch failed|connection error|ECONN|EAI_AGAIN/i;

/** Providers' clients give an HTTP status, or say that a retry may help. */
function isOutage(error: unknown): boolean {
  const { retry, isRetryable = retry, statusCode, status = statusCode } = Object(error);
  if (typeof isRetryable === 'boolean') return isRetryable;
  if (typeof status === 'number') return status === 408 || status === 429 || status >= 500;
  return OUTAGE.test(messageOf(error));
}

/** The function is given no signal, so a time limit cannot wait for it. */
function untilAborted<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason));
    work.then(resolve, reject);
  });
}
