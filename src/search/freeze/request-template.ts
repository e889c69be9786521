import { InputError } from '../../errors.ts';
import { readVariable } from '../../models/headers.ts';
import type { Environment } from '../../models/settings.ts';
import { isObject } from '../../text/dotted-path.ts';
import { examples } from '../../text/phrases.ts';
import type { SourceSettings } from './settings.ts';

export type Values = Record<string, string | number | boolean | null>;

/** Only capitals are variables, because OData and GraphQL have their own $filter and $term. */
const SLOT =
  /\$\$|\$\{([A-Za-z_]\w*)\}|\$([A-Z_][A-Z\d_]*)\b|\{\{\s*([^{}\s"]+)\s*\}\}|\{(query|term|page|offset|cursor|limit)\}/g;

export interface RequestTemplate {
  /** The {{names}} that it has. */
  names: Set<string>;
  /** The environment variables that it reads. */
  variables: string[];
  fill(values: Values): { url: string; body?: string; contentType?: string };
}

/** A request with slots. Values are filled in once and escaped for their place, so a term stays text. */
export function requestTemplate(
  url: string,
  written: SourceSettings['body'],
  env: Environment,
): RequestTemplate {
  const body = typeof written === 'string' && /^\s*[{[]/.test(written) ? parseBody(written) : written;
  const slots = [...`${url} ${JSON.stringify(body ?? '')}`.matchAll(SLOT)];
  const nameOf = (slot: (string | undefined)[]) => (slot[3] ?? slot[4])?.replace(/^term$/, 'query');
  const names = new Set(slots.flatMap((slot) => nameOf(slot) ?? []));
  if (!names.has('query'))
    throw new InputError("The source's url or body must have {{query}} where the term goes.");
  if (/^[^/]*\/\/[^/?]*\{\{?\s*(query|term|cursor)/.test(url))
    throw new InputError("The term cannot be part of the source's host name.");

  const valueIn = (slot: (string | undefined)[], values: Values): Values[string] => {
    const [name, variable] = [nameOf(slot), slot[1] ?? slot[2]];
    if (name !== undefined) {
      if (Object.hasOwn(values, name)) return values[name] ?? null;
      throw new InputError(
        `The source has {{${name}}}, but knows only ${examples(Object.keys(values), 12)}. Add --context ${name}=VALUE.`,
      );
    }
    const found = variable === undefined ? '$' : readVariable(env, variable);
    if (found !== undefined) return found;
    throw new InputError(`The source needs ${variable}. Set it in the environment or in .env.`);
  };
  const fillText = (text: string, values: Values, encode: (value: string) => string) =>
    text.replace(SLOT, (...slot: string[]) =>
      slot[0] === '$$' ? '$' : encode(String(valueIn(slot, values) ?? '')),
    );
  const fillJson = (json: unknown, values: Values): unknown => {
    if (Array.isArray(json)) return json.map((part) => fillJson(part, values));
    if (isObject(json))
      return Object.fromEntries(Object.entries(json).map(([key, part]) => [key, fillJson(part, values)]));
    if (typeof json !== 'string') return json;
    // A slot on its own keeps its type, so that "{{offset}}" is sent as a number.
    const [only] = json.matchAll(SLOT);
    return only?.[0] === json ? valueIn(only, values) : fillText(json, values, String);
  };
  const inUrl = (value: string) => encodeURIComponent(value.toWellFormed());

  return {
    names,
    variables: slots.flatMap((slot) => slot[1] ?? slot[2] ?? []),
    fill(values) {
      const address = fillText(url, values, inUrl);
      if (!URL.canParse(address)) throw new InputError("The source's url is not a valid address.");
      if (body === undefined) return { url: address };
      return typeof body === 'string'
        ? {
            url: address,
            body: fillText(body, values, inUrl),
            contentType: 'application/x-www-form-urlencoded',
          }
        : { url: address, body: JSON.stringify(fillJson(body, values)), contentType: 'application/json' };
    },
  };
}

function parseBody(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InputError(
      'The source\'s body is not valid JSON. Put each slot in quotes, as in {"from": "{{offset}}"}.',
    );
  }
}
