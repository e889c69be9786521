import type { Fields } from '../../cases/case.ts';
import { InputError } from '../../errors.ts';
import { readVariable, resolveHeaders } from '../../models/headers.ts';
import { createHttp, readBody } from '../../models/http.ts';
import { withTimedRetries } from '../../models/retry.ts';
import { createRedactor } from '../../models/secrets.ts';
import type { Environment } from '../../models/settings.ts';
import { valueAt } from '../../text/dotted-path.ts';
import type { Product } from '../catalog.ts';
import { readSearchReply, resultsIn } from './http-reply.ts';
import { idsOf, productsOf, type SearchSource } from './product.ts';
import { requestTemplate, type Values } from './request-template.ts';
import type { SearchSettings } from './settings.ts';

/** A search API. It reads pages until it has `limit` products, or a page brings no new one. */
export function httpSource(settings: SearchSettings & { url: string }, env: Environment): SearchSource {
  const { limit, firstPage, next } = settings;
  const template = requestTemplate(settings.url, settings.body, env);
  const { names } = template;
  if (names.has('cursor') && !next)
    throw new InputError('The source has {{cursor}}, so say where a reply has it with --next PATH.');
  const headers = resolveHeaders(settings.headers, env);
  const http = createHttp(env);
  const name = settings.url.replace(/^([^/]*\/\/)[^/?]*@/, '$1').replace(/[?#].*/s, '');
  const redactors = [undefined, ...template.variables].map((variable) =>
    createRedactor({ env, headers: settings.headers, key: variable && readVariable(env, variable) }),
  );

  const fetchPage = (values: Values, address: string | undefined, stop: AbortSignal) => {
    const { url, body, contentType } = template.fill(values);
    const sent = {
      accept: 'application/json',
      ...(contentType && { 'content-type': contentType }),
      ...headers,
    };
    const method = body === undefined ? 'GET' : 'POST';
    return withTimedRetries(settings, stop, async (signal) => {
      const response = await http.send(address ?? url, { method, headers: sent, body, signal });
      // Some servers say that there is no further page with a 404.
      if (response.status !== 404 || values.offset === 0) return readSearchReply(response);
      await readBody(response);
      return undefined;
    });
  };

  const search = async (query: string, context: Fields, stop: AbortSignal): Promise<Product[]> => {
    const values = { ...context, query, limit, page: firstPage, offset: 0, cursor: null as Values[string] };
    const results: unknown[] = [];
    const seen = new Set<string>();
    let address: string | undefined;
    while (seen.size < limit) {
      const reply = await fetchPage(values, address, stop);
      if (reply === undefined) break;
      const page = resultsIn(reply, settings.results);
      const before = seen.size;
      for (const id of idsOf(page, settings)) seen.add(id);
      if (seen.size === before) break;
      for (const item of page) results.push(item);
      values.page++;
      values.offset += page.length;

      const pointer = next === undefined ? undefined : valueAt(reply, next);
      if (next === undefined ? !names.has('page') && !names.has('offset') : !pointer) break;
      if (names.has('cursor')) values.cursor = pointer as Values[string];
      else if (!names.has('page') && !names.has('offset'))
        address = nextAddress(pointer, address ?? template.fill(values).url);
    }
    // Prices are read last, when every page can show their decimal mark.
    return productsOf(results, settings);
  };

  return {
    name,
    search: (...args) =>
      search(...args).then(
        (products) => redactors.reduce((rest, redactor) => redactor.data(rest), products),
        (error) => Promise.reject(redactors.reduce((rest, redactor) => redactor.error(rest), error)),
      ),
    close: () => http.close(),
  };
}

/** The headers hold a key, so a reply cannot send them to another server. */
function nextAddress(pointer: unknown, current: string): string {
  const next =
    typeof pointer === 'string' && URL.canParse(pointer, current) ? new URL(pointer, current) : undefined;
  if (next?.origin === new URL(current).origin) return next.href;
  throw new InputError(
    "The source's `next` is not an address on the same server. For a cursor, put {{cursor}} in the request.",
  );
}
