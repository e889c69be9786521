import { STATUS_CODES } from 'node:http';
import { InputError } from '../../errors.ts';
import { type HttpResponse, readBody } from '../../models/http.ts';
import { CallError } from '../../models/model.ts';
import { retryAfterMs } from '../../models/retry-after.ts';
import { isObject, valueAt } from '../../text/dotted-path.ts';
import { examples } from '../../text/phrases.ts';

/** The JSON of a successful reply, or nothing for an empty one. An error never quotes the body, which may echo a key. */
export async function readSearchReply(response: HttpResponse): Promise<unknown> {
  const { status, headers } = response;
  const bytes = await readBody(response);
  const said = `The search answered ${status} ${STATUS_CODES[status] ?? ''}`.trim();
  if (status === 401 || status === 403)
    throw new InputError(`${said}. Check the key in the source's headers.`);
  if (status >= 300 && status < 400)
    throw new InputError(`${said}. Redirects are not followed, so use the final address.`);
  if (status >= 400) {
    const passing = status === 408 || status === 429 || status >= 500;
    throw new CallError(`${said}.`, passing ? 'passing' : 'final', retryAfterMs(headers, ''));
  }
  if (status === 204) return undefined;
  try {
    const charset = /charset="?([\w-]+)/i.exec(headers['content-type'] ?? '')?.[1];
    return JSON.parse(new TextDecoder(charset, { fatal: true }).decode(bytes));
  } catch {
    throw new CallError(`${said}, but not with JSON.`, 'final');
  }
}

const LIST_KEYS = [
  'results',
  'products',
  'items',
  'hits',
  'docs',
  'documents',
  'candidates',
  'value',
  'data',
  'result',
  'response',
];

/** The list of products in a reply: at `path`, or else under the usual keys. */
export function resultsIn(reply: unknown, path: string | undefined): unknown[] {
  const found = path === undefined ? usualList(reply, 3) : valueAt(reply, path);
  if (Array.isArray(found)) return found;
  if (found === null) return [];
  const keys = isObject(reply) ? examples(Object.keys(reply), 12) : '';
  // Some servers report an error with status 200, and that must not be frozen as "no results".
  throw new CallError(
    `The reply has no list ${path === undefined ? 'of products' : `at "${path}"`}. ` +
      `Its keys are ${keys || 'none'}. Say where the list is with --results PATH.`,
    'final',
  );
}

function usualList(value: unknown, depth: number): unknown[] | undefined {
  if (Array.isArray(value)) return value;
  if (!isObject(value) || depth === 0) return undefined;
  const lists = LIST_KEYS.map((key) => usualList(value[key], depth - 1));
  return lists.find((list) => list?.length) ?? lists.find(Boolean);
}
