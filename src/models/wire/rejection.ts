import { parseJson } from '../../text/parse-json.ts';
import { type HttpResponse, readBody } from '../http.ts';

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

/** Passes on a 2xx response, and fails with any other. */
export async function accepted(response: HttpResponse): Promise<HttpResponse> {
  if (response.status < 300) return response;
  const body = await readBody(response).catch(() => '');
  throw new Rejection(response.status, body.toString(), response.headers);
}

const STATUS_OF_TYPE: [RegExp, number][] = [
  [/rate_limit|RESOURCE_EXHAUSTED/, 429],
  [/overloaded/, 529],
  [/authentication_error|invalid_api_key/, 401],
  [/permission_error/, 403],
  [/not_found_error|model_not_found/, 404],
  [/invalid_request|BadRequest/, 400],
];

/** An error object that came under 200 or in a batch. Its status is read from its code or type. */
export function innerRejection(error: unknown, headers?: Record<string, string>): Rejection {
  const body = JSON.stringify(typeof error === 'string' ? { error } : error);
  const code = /"(?:code|status)":"?([45]\d\d)\b/.exec(body)?.[1];
  const status = code ? Number(code) : (STATUS_OF_TYPE.find(([type]) => type.test(body))?.[1] ?? 200);
  return new Rejection(status, body, headers);
}

/** The error in a reply or a stream's chunk, if it holds one. OpenRouter may put it in the choice. */
export function errorInside(reply: unknown): unknown {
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
