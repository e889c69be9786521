import { caseId } from '../golden/cases.ts';
import { policyFor } from '../golden/policies.ts';
import type { Case } from '../golden/schema.ts';
import { type Call, requestDigest } from '../run/call.ts';
import type { StoredReply } from '../run/store.ts';
import type { Used } from '../score/past.ts';
import type { Decision } from '../variants/decision.ts';
import type { Part } from '../variants/requests.ts';
import type { AskingVariant, Variant } from '../variants/variant.ts';

/** One repeat of one case. */
export interface Sample {
  case: Case;
  decision: Decision;
  /** One a chunk; none for recorded decisions. */
  replies: StoredReply[];
}

/** A sample in the form that the store's records keep. */
export function used({ decision, replies }: Sample): Used {
  return {
    decision,
    replies: replies.map(({ request, series, repeat, reply }) => [
      request,
      series,
      repeat,
      reply.version ?? '',
    ]),
  };
}

export interface KeyedPart extends Part {
  digest: string;
}

/** A variant with or without its policies. It remembers what it rendered and read, round after round. */
export interface Sampler {
  variant: Variant;
  stream?: boolean;
  parts(found: Case, repeat: number): KeyedPart[];
  /** Samples by the reply to their first part. */
  read: Map<StoredReply, Sample>;
}

export function createSampler(variant: Variant, withPolicies = true, stream = false): Sampler {
  const rendered = new Map<string, KeyedPart[]>();
  const policies = withPolicies ? variant.policies : undefined;
  return {
    variant,
    stream: variant.files.settings.stream ?? stream,
    read: new Map(),
    parts(found, repeat) {
      if (variant.kind === 'recorded') return [];
      const order = 1000 * (variant.files.settings.shuffle ? repeat : 0) + found.serial;
      const key = `${found.serial} ${order}`;
      const policy = policies ? policyFor(policies, found.query) : null;
      const parts = rendered.get(key) ?? keyed(variant, found, variant.parts(found, policy, order));
      rendered.set(key, parts);
      return parts;
    },
  };
}

function keyed({ responder }: AskingVariant, found: Case, parts: Part[]): KeyedPart[] {
  return parts.map((part, chunk) => {
    // Built-in models always get a seed, so that examples give the same numbers everywhere.
    const seed = part.request.seed ?? (responder.builtin ? 0 : undefined);
    const request = seed === undefined ? part.request : { ...part.request, seed: seed + found.serial };
    const name = chunk === 0 ? caseId(found) : `${caseId(found)}\n${chunk}`;
    return { ...part, request, digest: requestDigest(responder, name, request) };
  });
}

export function callsFor(sampler: Sampler, found: Case, series: string, repeat: number): Call[] {
  const { variant, stream } = sampler;
  if (variant.kind === 'recorded') return [];
  const { responder, name } = variant;
  return sampler.parts(found, repeat).map((part) => ({
    responder,
    variant: name,
    body: part.request,
    request: part.digest,
    series,
    repeat,
    stream,
  }));
}

/** Whether two samplers send the same request for a case, and have parsers that read alike. */
export function sameOn(found: Case, a: Sampler, b: Sampler): boolean {
  if (a.variant.kind === 'recorded' || b.variant.kind === 'recorded') {
    return a.variant.fingerprint === b.variant.fingerprint;
  }
  const mark = ({ variant, parts }: Sampler) =>
    [
      variant.files.parser?.text,
      variant.files.settings.shuffle,
      parts(found, 0).map((part) => part.digest),
    ].join();
  return mark(a) === mark(b);
}
