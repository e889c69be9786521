import type { Reply } from '../models/model.ts';
import { type Call, sent } from './call.ts';
import type { FetchContext } from './fetch-calls.ts';
import type { StoredReply } from './stored-reply.ts';

/** On these servers the context's size is set when they start, so it is in no reply's key. */
const SELF_HOSTED = /^(compatible|ollama):/;

/**
 * Replies that failed on a server's context must not outlive it. One of them is asked again, and only if
 * that proves the context larger are they all dropped: asking until a failure goes away would flatter.
 */
export function createContextCheck(context: FetchContext): (calls: Call[]) => Promise<void> {
  const { replies, store } = context;
  const grown = new Map<string, boolean>();
  const started = Date.now();

  const drop = (old: StoredReply) => {
    store.remove(old);
    replies.forget(old);
  };

  const hasGrown = async (call: Call, old: StoredReply): Promise<boolean> => {
    const reply = await askOnce(call, context);
    if (!reply || reply.status === 'overflow') return false;
    if (old.reply.status !== 'overflow' && length(reply) <= length(old.reply)) return false;
    drop(old);
    replies.add(call, context.save({ ...old, at: Date.now(), origin: context.origin, reply }, call.body));
    context.expect(1);
    context.arrived(call, reply);
    context.warn(`${call.modelRef.name} now has a larger context, so what did not fit is asked again.`);
    return true;
  };

  return async (calls) => {
    if (context.givenLimit === 0) return;
    const hosted = calls.filter(({ modelRef }) => SELF_HOSTED.test(modelRef.name));
    replies.load(hosted);
    const overflowed = hosted
      .flatMap((call) => {
        const old = replies.get(call);
        return old && old.at < started && failedOnContext(old.reply) ? [{ call, old }] : [];
      })
      .sort((a, b) => a.call.body.prompt.length - b.call.body.prompt.length);
    for (const { call, old } of overflowed) {
      const { identity } = call.modelRef;
      if (!grown.has(identity)) grown.set(identity, await hasGrown(call, old));
      else if (grown.get(identity) && replies.get(call) === old) drop(old);
    }
  };
}

function failedOnContext({ status, stopReason = '' }: Reply): boolean {
  return status === 'overflow' || (status === 'truncated' && stopReason.includes('the context was full'));
}

function length({ usage }: Reply): number {
  return usage ? usage.input + usage.output : 0;
}

/** With no retry and no error, since stored replies must still be scored while the server is off. */
async function askOnce(call: Call, context: FetchContext): Promise<Reply | undefined> {
  const { scheduler, budget, costs } = context;
  await costs.priceOf(call.modelRef);
  const charge = await budget.reserve(
    () => costs.costBound(call),
    () => costs.likely(call),
  );
  const once = new AbortController();

  const options = { stop: once.signal, failed: () => once.abort() };
  const reply = await scheduler.send(call.modelRef, sent(call), options).catch(() => undefined);
  charge(reply ? costs.learn(call, reply) : 0);
  return reply;
}
