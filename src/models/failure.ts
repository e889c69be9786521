import { InputError } from '../errors.ts';
import { clip } from '../text/phrases.ts';
import { PROXY_LOGIN_NEEDED } from './http.ts';
import { CallError, type Failure, type ModelRequest, type Reply } from './model.ts';
import type { Rejection } from './wire/rejection.ts';
import { retryAfterMs } from './wire/retry-after.ts';

const anyOf = (...patterns: string[]) => new RegExp(patterns.join('|'), 'i');

const OUT_OF_QUOTA = anyOf(
  'insufficient_quota',
  'credit.balance',
  'spend_limit_(exceeded|reached)',
  'usage_limit_exceeded',
  'billing_(hard_limit|error|not_active)',
  'reached your specified (workspace )?API usage limits',
  '"quotaId"\\s*:\\s*"[^"]*PerDay',
);
const TOO_LONG = anyOf(
  'context_length_exceeded',
  'exceed_context_size',
  'request_too_large',
  'string_above_max_length',
  '(prompt|input) (is )?too long',
  'maximum (context|prompt|model) length',
  "(exceeds?|longer than|greater than) [\\w' ]{0,30}context (size|length|window|limit)",
  'input token count.{0,30}exceeds',
  'reduce the length of the (messages|prompt)',
);
const FILTERED = anyOf(
  '"code"\\s*:\\s*"(content_filter|content_policy_violation)"',
  'ResponsibleAIPolicyViolation',
  'flagged_input',
  '(input|prompt) was flagged',
  'blocked by content filtering',
);
// llama.cpp answers 500 when the model's output is broken UTF-8 or does not fit its chat format.
const GARBLED = /^Failed to parse input at pos \d+/;
const WRONG_KEY = anyOf('API_KEY_INVALID', 'invalid_api_key', '(incorrect|invalid) api.key');
const WRONG_MODEL = anyOf(
  'model_not_found',
  'DeploymentNotFound',
  '(invalid|unknown|not a valid|no such) model',
  'model.{0,100}(not found|does not exist)',
);
const SCHEMA = anyOf(
  'response_?(format|schema)',
  'json.?schema',
  'structured.output',
  'output_config',
  'grammar',
);
const SETTING = anyOf(
  'temperature',
  'top_?[pk]\\b',
  '\\bseed\\b',
  'max_\\w*tokens',
  'tool_choice',
  '(unsupported|unknown|unrecognized|unexpected)[ _](parameter|value|request argument|field|name)',
  'does not support',
  'extra (inputs|fields)',
);

/** The model as a message names it. */
export interface Callee {
  model: string;
  keyVariable?: string;
}

/** A long or filtered prompt and garbled output get a reply; any other rejection is thrown as its kind of error. */
export function replyToRejection(rejection: Rejection, request: ModelRequest, callee: Callee): Reply {
  const { status, body, message } = rejection;
  // The model did answer. A retry would redraw only its worst replies, or with a seed never end.
  if (GARBLED.test(message)) return { status: 'invalid', text: '', stopReason: message };
  // Some servers answer 413 to a request that is over a limit of tokens a minute.
  if (![401, 402, 429].includes(status) && !body.includes('rate_limit')) {
    const stopReason = message || `HTTP ${status}`;
    if (status === 413 || TOO_LONG.test(body)) return { status: 'overflow', text: '', stopReason };
    if (FILTERED.test(body)) return { status: 'refused', text: '', stopReason };
  }
  throw rejectionError(rejection, callee, request);
}

export function rejectionError(rejection: Rejection, callee: Callee, request?: ModelRequest): Error {
  const { status, headers, body, message } = rejection;
  const said = `${callee.model} answered ${status === 200 ? 'with an error' : status}${message && `: ${message}`}`;
  const wait = retryAfterMs(headers, body);
  if (OUT_OF_QUOTA.test(body) || (status === 402 && wait === undefined))
    return new CallError(said, 'exhausted');

  const remedy = findRemedy(rejection, callee, request);
  if (remedy) return new InputError(`${remedy} ${said}`);
  // One request that is larger than the limit for a whole minute can never pass.
  if (status === 429 && /^Request too large/.test(message)) return new CallError(said, 'final');
  return new CallError(said, failureOf(rejection), wait);
}

/** What the user must change, when no later call can work. */
function findRemedy(rejection: Rejection, callee: Callee, request?: ModelRequest): string | undefined {
  const { status, headers, body, message } = rejection;
  const badRequest = status === 400 || status === 422;
  if (status >= 300 && status < 400) {
    const target = clip(String(headers.location ?? 'another address').replace(/\?.*/, ''), 900);
    return `The server redirects to ${target}, and redirects are not followed. Use the final address.`;
  }
  if (status === 401 || status === 403 || (badRequest && WRONG_KEY.test(body))) {
    if (callee.keyVariable) return `Access was refused: check the key in ${callee.keyVariable}.`;
    return 'Access was refused: give a key, with keyVariable or headers.';
  }
  if (status === 407) return PROXY_LOGIN_NEEDED;
  if (request?.schema && status !== 429 && SCHEMA.test(message)) {
    return 'The server rejects the JSON schema of the reply. Correct it, or set "schema: none" in the variant.';
  }
  if (status === 404 && /requested parameters/.test(message)) {
    return 'No backend takes every setting of this variant. Remove one, or set "schema: none".';
  }
  if (status === 404 || status === 405 || (badRequest && WRONG_MODEL.test(body))) {
    return request ? "Check the model's name and baseUrl." : 'Check the address.';
  }
  if (badRequest && SETTING.test(message))
    return 'A setting of this variant was rejected: change or remove it.';
  return undefined;
}

function failureOf({ status, headers }: Rejection): Failure {
  if (headers['x-should-retry'] === 'false') return 'final';
  if (status === 429 || status === 529 || status === 402) return 'throttled';
  const passing = status === 200 || status === 408 || status === 409 || (status >= 500 && status !== 501);
  return passing || headers['x-should-retry'] === 'true' ? 'passing' : 'final';
}
