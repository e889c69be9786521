import { parseJson } from '../../text/parse-json.ts';
import { resolveHeaders } from '../headers.ts';
import { createHttp, readBody } from '../http.ts';
import { Rejection, rejectionError } from '../rejection.ts';
import { shownUrl } from '../secrets.ts';
import type { Environment } from '../settings.ts';
import type { System } from './result.ts';

/** An endpoint that takes the question as a JSON POST. */
export function urlSystem(
  url: string,
  headers: Record<string, string> | undefined,
  env: Environment,
): System {
  const http = createHttp(env);
  const name = shownUrl(url);
  let sent: Record<string, string> | undefined;
  return {
    name,
    async ask(question, signal) {
      sent ??= {
        'content-type': 'application/json',
        ...resolveHeaders(headers, env),
      };
      const response = await http.send(url, { headers: sent, body: JSON.stringify(question), signal });
      const body = String(await readBody(response));
      const result = parseJson(body);
      if (response.status < 300 && result !== undefined) return result;
      // A `retry` flag in the body overrides what the status would imply.
      const { error, retry = error?.retry } = Object(result);
      if (error && typeof retry === 'boolean' && !response.headers['retry-after']) return result;
      throw rejectionError(new Rejection(response.status, body, response.headers), { model: name });
    },
    close: () => http.close(),
  };
}
