import { InputError } from '../../errors.ts';
import { itemsOf } from '../../golden/cases.ts';
import type { Case, Label, SelectCase } from '../../golden/schema.ts';
import type { Reply } from '../../models/model.ts';
import type { SentRequest } from '../../run/call.ts';
import type { Store } from '../../run/store.ts';
import { type Basket, fillBasket } from '../../score/basket.ts';
import { holds } from '../../score/checks.ts';
import type { Decision, UnusableKind } from '../../variants/decision.ts';
import type { Used } from '../../verdict/evidence.ts';
import type { Sides } from '../compare/contest.ts';
import { nameOf, type ScoredVerdict, tally } from './verdict-view.ts';

/** A product or a check, with the repeats in which each side accepted it and had it wrong. */
export interface ItemView extends Sides<{ accepted: number; wrong: number }> {
  /** Its place in the case, from 1. */
  n: number;
  name: string;
  price?: number;
  label?: Label;
  group?: string;
}

export interface SideView {
  /** What the basket got, the commonest first. Empty without prices. */
  baskets: (Basket & { times: number; unusable: boolean })[];
  /** Each distinct request. There are several with chunks or shuffling, and none for recorded decisions. */
  requests: SentRequest[];
  /** One a repeat. `requests` gives each text's place in the list above, or -1. */
  replies: { texts: string[]; requests: number[]; unusable?: { reason: UnusableKind; detail: string } }[];
}

export interface CaseView extends Sides<SideView> {
  id: string;
  kind: Case['kind'];
  query: string;
  groups: { letter: string; name: string }[];
  items: ItemView[];
}

/** One case of a verdict in full. A holdout case is in no verdict, so it is refused like an unknown one. */
export function caseView({ cases, pairs }: ScoredVerdict, id: string, store: Store): CaseView {
  const [found, pair] = [cases.get(id), pairs.get(id)];
  if (!found || !pair) throw new InputError(`This verdict has no case "${id}".`);
  const counter = (used: Used[]) => {
    const { wrong } = tally(found, used);
    const accepted = timesAccepted(found, used);
    return (at: number) => ({ accepted: accepted[at] ?? 0, wrong: wrong[at] ?? 0 });
  };
  const [a, b] = [counter(pair.baseline), counter(pair.candidate)];
  return {
    id,
    kind: found.kind,
    query: found.query,
    groups: (found.kind === 'select' ? (found.groups ?? []) : []).map(({ letter, name }) => ({
      letter,
      name,
    })),
    items: itemsOf(found).map((item, at) => ({
      n: at + 1,
      name: nameOf(item),
      label: item.label,
      ...('id' in item && { price: item.price, group: item.group }),
      baseline: a(at),
      candidate: b(at),
    })),
    baseline: sideView(found, pair.baseline, store),
    candidate: sideView(found, pair.candidate, store),
  };
}

function timesAccepted(found: Case, used: Used[]): number[] {
  const times = itemsOf(found).map(() => 0);
  for (const { decision } of used)
    for (const at of accepted(found, decision)) times[at] = (times[at] ?? 0) + 1;
  return times;
}

function accepted(found: Case, decision: Decision): number[] {
  if (decision.kind === 'select') return decision.accept;
  if (decision.kind === 'unusable' || found.kind === 'select') return [];
  return found.checks.flatMap((check, at) => (holds(check, decision.text, decision.grades) ? [at] : []));
}

function sideView(found: Case, used: Used[], store: Store): SideView {
  const keys = used.flatMap(({ replies }) => replies);
  const digests = [...new Set(keys.map(([request]) => request))];
  const stored = [...new Set(keys.map(([, series]) => series))].flatMap((series) =>
    store.find(digests, series),
  );
  const replies = new Map(
    stored.map(({ request, series, repeat, reply }) => [
      [request, series, repeat, reply.version].join(),
      reply,
    ]),
  );
  const sent = digests.flatMap((digest) => {
    const request = store.requests.get<SentRequest>(digest);
    return request ? [{ digest, request }] : [];
  });
  return {
    baskets: found.kind === 'select' ? baskets(found, used) : [],
    requests: sent.map(({ request }) => request),
    replies: used.map(({ decision, replies: keys }) => ({
      texts: keys.map((key) => rawText(replies.get(key.join()))),
      requests: keys.map(([request]) => sent.findIndex(({ digest }) => digest === request)),
      unusable:
        decision.kind === 'unusable' ? { reason: decision.reason, detail: decision.detail } : undefined,
    })),
  };
}

function rawText(reply: Reply | undefined): string {
  const { text, toolCall, accept } = reply ?? {};
  return [text, toolCall && JSON.stringify(toolCall), accept && JSON.stringify({ accept })]
    .filter(Boolean)
    .join('\n');
}

function baskets(found: SelectCase, used: Used[]): SideView['baskets'] {
  const byPick = new Map<number | string, SideView['baskets'][number]>();
  for (const { decision } of used) {
    const basket = fillBasket(found.candidates, decision);
    if (!basket) return [];
    const key = basket.pick ?? decision.kind;
    const times = (byPick.get(key)?.times ?? 0) + 1;
    byPick.set(key, { ...basket, times, unusable: decision.kind === 'unusable' });
  }
  return [...byPick.values()].sort((a, b) => b.times - a.times);
}
