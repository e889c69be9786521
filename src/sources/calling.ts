import { randomUUID } from 'node:crypto';
import { TEMPORARY } from '../calls/store/temporary-series.ts';
import { type Case, caseId } from '../cases/case.ts';
import { asText, copyOf, inputOf } from '../cases/inline.ts';
import type { Source } from '../core/source.ts';
import { InputError, messageOf } from '../errors.ts';
import { CallError, type ModelRequest, type Reply } from '../models/model.ts';
import type { ModelRef } from '../models/model-ref.ts';
import { withRetries } from '../models/retry.ts';
import { RETURNED, type Returned } from '../scorers/returned.ts';
import { tally } from '../stats/descriptive.ts';
import { type Decision, invalid, isMissing, isUnusable, missing } from '../tasks/common/decision.ts';
import { taskOf } from '../tasks/index.ts';
import { digest } from '../text/digest.ts';
import { clip, count, grouped } from '../text/phrases.ts';
import { readOutput } from './read-output.ts';

/** How often a call that throws is tried again. */
const RETRIES = 2;
const THREW = 'it threw: ';

/** A reply that also has what was returned, or why the call was lost. */
type AnswerReply = Reply & Returned & { lost?: string };

/** Something that takes time to answer a case. */
export interface Answerer extends Pick<Source, 'name' | 'description' | 'fingerprint'> {
  /** Gives a text or any other value. `input` is a copy of the case's. */
  answer(input: unknown, testCase: Case): unknown;
  /** It works in this process, so its calls are timed one at a time. */
  inProcess?: boolean;
}

/** A source whose calls the loop makes several at once, in turns with the other side's. None is reused by a later comparison. */
export function callingSource({ name, description, fingerprint, answer, inProcess }: Answerer): Source {
  const cases = new WeakMap<ModelRequest, Case>();
  const modelRef: ModelRef = {
    name,
    identity: digest(['function', name]),
    builtin: false,
    billed: false,
    inProcess,
    price: async () => undefined,
    open: async () => ({
      call: (request, { signal, stop }) => withinTime(signal, ask(answer, cases.get(request) as Case, stop)),
    }),
  };
  // What its answers depend on cannot be seen, so its replies serve this comparison alone.
  const ownSeries = `${TEMPORARY}${randomUUID()}:`;
  return {
    name,
    description,
    fingerprint,
    modelRef,
    pinned: true,
    check(asked) {
      if (asked.some((testCase) => taskOf(testCase).items))
        throw new InputError(
          `"${name}" answers from the input alone, and these cases offer items to pick from. Give it as a "module".`,
        );
    },
    calls(testCase, repeat, series = '') {
      const { query, fields } = testCase;
      const body: ModelRequest = { input: { query, fields }, prompt: '', expectedTokens: 0 };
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
    decide: (testCase, _, [reply]) => decisionIn(testCase, reply as AnswerReply),
    checkDecisions(decisions) {
      const causes = decisions.map(causeOfThrow);
      if (causes.length > 0 && causes.every(Boolean))
        throw new InputError(`Every call of "${name}" failed, as with: ${causes[0]}`);
    },
    warningsOn(decisions) {
      const causes = decisions.flatMap((decision) => causeOfThrow(decision) ?? []);
      if (causes.length === 0) return [];
      const share = `${grouped(causes.length)} of ${count(decisions.length, 'call')}`;
      return [`${name} threw in ${share} (${tally(causes)[0]?.[0]}).`];
    },
  };
}

function decisionIn(testCase: Case, reply: AnswerReply): Decision {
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

/** An answer that keeps throwing is wrong, unless what it throws says that a service is down. Then the call is lost. */
async function ask(answer: Answerer['answer'], testCase: Case, stop?: AbortSignal): Promise<AnswerReply> {
  const causes: string[] = [];
  const attempt = async (): Promise<AnswerReply> => {
    try {
      const reply = await timed(answer, testCase);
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
    return lost(error);
  });
}

async function timed(answer: Answerer['answer'], testCase: Case): Promise<AnswerReply> {
  const input = inputOf(testCase);
  const start = performance.now();
  const returned = answer(input, testCase);
  // Waiting would let other calls run, and their time would be counted too.
  const value = typeof Object(returned).then === 'function' ? await returned : returned;
  const last = performance.now() - start;
  // A copy, since it may reuse the object for its next answer.
  return { status: 'complete', text: asText(value), latency: { last }, [RETURNED]: { value: copyOf(value) } };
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

/** An answerer is given no signal, so the time limit cannot wait for it. A call that runs out of time is lost. */
function withinTime(signal: AbortSignal, work: Promise<AnswerReply>): Promise<AnswerReply> {
  return new Promise((resolve, reject) => {
    signal.addEventListener('abort', () =>
      signal.reason instanceof CallError ? resolve(lost(signal.reason)) : reject(signal.reason),
    );
    work.then(resolve, reject);
  });
}

function lost({ message }: CallError): AnswerReply {
  return { status: 'invalid', text: '', lost: message };
}
