import type { SentRequest } from '../../calls/call.ts';
import type { Store } from '../../calls/store/store.ts';
import type { Case, Label } from '../../cases/case.ts';
import type { Repeat } from '../../core/pairs.ts';
import { votesOf } from '../../core/votes.ts';
import { InputError } from '../../errors.ts';
import { type Reply, replyText } from '../../models/model.ts';
import { isAnswer } from '../../tasks/answer/case.ts';
import { type Decision, isUnusable, type UnusableKind } from '../../tasks/common/decision.ts';
import {
  outcomesOf,
  scoreCase,
  subjectsOf,
  type TaskOutcome,
  taskOf,
  timesWrong,
} from '../../tasks/index.ts';
import type { Sides } from '../../verdict/pairs.ts';
import type { OpenedVerdict } from './opened.ts';

/** An item or a check, with the repeats in which each side accepted it and had it wrong. `remarks` are what it gave instead, or the grader's reasons. */
export interface ItemView extends Sides<{ accepted: number; wrong: number; remarks: string[] }> {
  /** Its place in the case, from 1. */
  n: number;
  name: string;
  price?: number;
  label?: Label;
  group?: string;
}

export interface SideView {
  /** What acting on its decisions would have come to, the commonest first. */
  baskets: TaskOutcome[];
  /** Each distinct request. There are several with chunks or shuffling, and none for recorded decisions. */
  requests: SentRequest[];
  /** One a repeat. `requests` gives each text's place in the list above, or -1. */
  replies: {
    texts: string[];
    note?: string;
    requests: number[];
    unusable?: { reason: UnusableKind; detail: string };
  }[];
}

export interface CaseView extends Sides<SideView> {
  id: string;
  kind: Case['kind'];
  query: string;
  reference?: string;
  groups: { letter: string; name: string }[];
  items: ItemView[];
}

/** One case of a verdict in full. A holdout case is in no verdict, so it is refused like an unknown one. */
export function caseView({ cases, pairs }: OpenedVerdict, id: string, store?: Store): CaseView {
  const [testCase, pair] = [cases.get(id), pairs.get(id)];
  if (!testCase || !pair) throw new InputError(`This verdict has no case "${id}".`);
  const counter = (repeats: Repeat[]) => {
    const decisions = repeats.map(({ decision }) => decision);
    const wrong = timesWrong(
      testCase,
      decisions.map((decision) => scoreCase(testCase, decision)),
    );
    const { shares, repeats: usable } = votesOf(testCase, decisions);
    const remarks = decisions.flatMap((decision) =>
      isUnusable(decision) ? [] : [taskOf(testCase).remarks?.(testCase, decision) ?? []],
    );
    return (at: number) => ({
      accepted: Math.round((shares[at] || 0) * usable),
      wrong: wrong[at] ?? 0,
      remarks: [...new Set(remarks.flatMap((each) => each[at] || []))].slice(0, 3),
    });
  };
  const [a, b] = [counter(pair.baseline), counter(pair.candidate)];
  return {
    id,
    kind: testCase.kind,
    query: testCase.query,
    reference: isAnswer(testCase) ? testCase.reference : undefined,
    groups: taskOf(testCase).groups?.(testCase) ?? [],
    items: subjectsOf(testCase).map(({ id, name = id, label, price, group }, at) => ({
      n: at + 1,
      name,
      label,
      price,
      group,
      baseline: a(at),
      candidate: b(at),
    })),
    baseline: sideView(testCase, pair.baseline, store),
    candidate: sideView(testCase, pair.candidate, store),
  };
}

function sideView(testCase: Case, repeats: Repeat[], store?: Store): SideView {
  const keys = repeats.flatMap(({ replies }) => replies);
  const digests = [...new Set(keys.map(([request]) => request))];
  const stored = [...new Set(keys.map(([, series]) => series))].flatMap(
    (series) => store?.find(digests, series) ?? [],
  );
  const replies = new Map(
    stored.map(({ request, series, repeat, reply }) => [
      [request, series, repeat, reply.version].join(),
      reply,
    ]),
  );
  const sent = digests.flatMap((digest) => {
    const request = store?.requests.get<SentRequest>(digest);
    return request ? [{ digest, request }] : [];
  });
  return {
    baskets: outcomesOf(
      testCase,
      repeats.map(({ decision }) => decision),
    ),
    requests: sent.map(({ request }) => request),
    replies: repeats.map(({ decision, replies: keys }) => ({
      ...(keys.length > 0
        ? { texts: keys.map((key) => rawText(replies.get(key.join()))) }
        : inPlaceOfReply(testCase, decision)),
      requests: keys.map(([request]) => sent.findIndex(({ digest }) => digest === request)),
      unusable: isUnusable(decision) ? { reason: decision.reason, detail: decision.detail } : undefined,
    })),
  };
}

function inPlaceOfReply(testCase: Case, decision: Decision): { texts: string[]; note?: string } {
  const { text, note } = (!isUnusable(decision) && taskOf(testCase).shown?.(decision)) || {};
  return { texts: text === undefined ? [] : [text], note };
}

function rawText(reply: Reply | undefined): string {
  return reply ? replyText(reply) : '';
}
