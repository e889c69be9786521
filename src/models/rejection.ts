import { InputError } from '../errors.ts';
import { parseJson } from '../text/parse-json.ts';
import { clip } from '../text/phrases.ts';
import { type HttpResponse, PROXY_LOGIN_NEEDED, readBody } from './http.ts';
import { CallError, type Failure, type ModelRequest, type Reply } from './model.ts';
import { retryAfterMs } from './retry-after.ts';

/** A server's refusal of a call: an error status, or an error inside a 200. */
export class Rejection extends Error {
  readonly status: number;
  readonly headers: Record<string, string>;
  readonly body: string;

  constructor(status: number, body: string, headers: Record<string, string> = {}) {
    const parsed = parseJson(body);
    super(findMessage(parsed) ?? body.replace(/\s+/g, ' ').trim());
    this.status = status;
    this.headers = headers;
    this.body = body;
  }
}

/** Returns a 2xx response, and throws any other as a `Rejection`. */
export async function throwIfRejected(response: HttpResponse): Promise<HttpResponse> {
  if (response.status < 300) return response;
  const body = await readBody(response).catch(() => '');
  throw new Rejection(response.status, body.toString(), response.headers);
}

const STATUS_OF_TYPE: [RegExp, number][] = [
  [/rate_limit|RESOURCE_EXHAUSTED|[tT]hrottlingException/, 429],
  [/overloaded/, 529],
  [/authentication_error|invalid_api_key/, 401],
  [/permission_error/, 403],
  [/not_found_error|model_not_found/, 404],
  [/invalid_request|BadRequest/, 400],
];

/** An error object that came under 200 or in a batch. Its status is read from its code or type. */
export function rejectionInBody(error: unknown, headers?: Record<string, string>): Rejection {
  const body = JSON.stringify(typeof error === 'string' ? { error } : error);
  const code = /"(?:code|status)":"?([45]\d\d)\b/.exec(body)?.[1];
  const status = code ? Number(code) : (STATUS_OF_TYPE.find(([type]) => type.test(body))?.[1] ?? 200);
  return new Rejection(status, body, headers);
}

/** The error in a reply or a stream's chunk, if it holds one. OpenRouter may put it in the choice. */
export function errorInBody(reply: unknown): unknown {
  const { error, choices } = Object(reply);
  return error || choices?.[0]?.error || undefined;
}

function findMessage(value: unknown): string | undefined {
  if (typeof value === 'string') return value;
  if (typeof value !== 'object' || value === null) return undefined;
  const { error, message, detail, metadata } = value as Record<string, unknown>;
  const own = findMessage(message) ?? findMessage(error) ?? findMessage(detail);
  // OpenRouter says "Provider returned error" and keeps the cause beside it.
  const { raw } = Object(metadata);
  return own && typeof raw === 'string' ? `${own}: ${findMessage(parseJson(raw)) ?? raw}` : own;
}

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
  '(prompt|input|messages) (is )?too long',
  'too_many_prompt_tokens',
  'input tokens exceed',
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
/** How llama.cpp, Ollama, Groq, OpenAI and Bedrock say, with an error status, that the model's own output was broken. */
const BROKEN_OUTPUT = anyOf(
  'failed to parse (input at pos|tool call)',
  'does not match the expected [\\w-]+ format',
  'token repeat limit reached',
  'error parsing tool call',
  '\\b(tool_use|json_validate|output_parse)_failed',
  'invalid_model_output',
  'model (produced|generated) (an )?invalid',
);
const CUT_OFF = anyOf(
  '^Token limit reached',
  'max completion tokens reached',
  'max_tokens or model output limit was reached',
);
const WRONG_KEY = anyOf('API_KEY_INVALID', 'invalid_api_key', '(incorrect|invalid) api.key');
const WRONG_MODEL = anyOf(
  'model_not_found',
  'DeploymentNotFound',
  '(invalid|unknown|not a valid|no such) model',
  'model identifier is invalid',
  'v1/responses',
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
  "(does not|doesn't) support",
  'extra (inputs|fields)',
);

/** What an error message says of the model: its name, and where its key comes from. */
export interface ModelLabel {
  model: string;
  keyVariable?: string;
  /** What to check when it takes a cloud's credentials in place of a key. */
  signIn?: string;
}

/** An overlong prompt, a filtered one and broken output count as unusable replies. Anything else is thrown. */
export function replyToRejection(rejection: Rejection, request: ModelRequest, label: ModelLabel): Reply {
  const { status, body, message } = rejection;
  const { code, failed_generation: text = '' } = Object(errorInBody(parseJson(body)) ?? parseJson(body));
  // These count as replies: retrying would hide the model's worst outputs, and with a seed would fail again.
  if (status !== 429 && [message, text].some((part) => CUT_OFF.test(part)))
    return { status: 'truncated', text: '', stopReason: message };
  if (BROKEN_OUTPUT.test(`${code} ${message}`))
    return { status: 'invalid', text: String(text), stopReason: message };
  // Some servers answer 413 to a request that is over a limit of tokens a minute.
  if (![401, 402, 429].includes(status) && !body.includes('rate_limit')) {
    const stopReason = message || `HTTP ${status}`;
    if (status === 413 || TOO_LONG.test(body)) return { status: 'overflow', text: '', stopReason };
    if (FILTERED.test(body)) return { status: 'refused', text: '', stopReason };
  }
  throw rejectionError(rejection, label, request);
}

export function rejectionError(rejection: Rejection, label: ModelLabel, request?: ModelRequest): Error {
  const { status, headers, body, message } = rejection;
  const said = `${label.model} answered ${status === 200 ? 'with an error' : status}${message && `: ${message}`}`;
  const wait = retryAfterMs(headers, body);
  if (OUT_OF_QUOTA.test(body) || (status === 402 && wait === undefined))
    return new CallError(said, 'exhausted');

  const remedy = findRemedy(rejection, label, request);
  if (remedy) return new InputError(`${remedy} ${said}`);
  // One request that is larger than the limit for a whole minute can never pass.
  if (status === 429 && /^Request too large/.test(message)) return new CallError(said, 'final');
  return new CallError(said, failureOf(rejection), wait);
}

/** What the user must change, when no later call can work. */
function findRemedy(rejection: Rejection, label: ModelLabel, request?: ModelRequest): string | undefined {
  const { status, headers, body, message } = rejection;
  const badRequest = status === 400 || status === 422;
  if (status >= 300 && status < 400) {
    const target = clip(String(headers.location ?? 'another address').replace(/\?.*/, ''), 900);
    return `The server redirects to ${target}, and redirects are not followed. Use the final address.`;
  }
  if (status === 401 || status === 403 || (badRequest && WRONG_KEY.test(body))) {
    if (label.keyVariable) return `Access was refused: check the key in ${label.keyVariable}.`;
    return `Access was refused: ${label.signIn ?? 'give a key, with keyVariable or headers'}.`;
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
