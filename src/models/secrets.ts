import { InputError, messageOf } from '../errors.ts';
import { clip } from '../text/phrases.ts';
import { headerVariables, readVariable } from './headers.ts';
import { CallError, type JsonObject, type Reply } from './model.ts';
import type { Environment } from './settings.ts';

const SECRET_HEADER = /auth|key|token|secret|cookie|password|signature/i;
/** Left out of a model's identity. Narrower than the above, since leaving out a routing header would mix two models' replies. */
const CREDENTIAL = /(^|[-_])(auth|authorization|(api|access)?(key|token)|secret|cookie|password|signature)$/i;
const SECRET_VARIABLE = /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD)$/i;
const SECRET_ARGUMENT =
  /(?:(?:\b|_)(?:api_?key|key|token|secret|password|bearer)[=: ]+|:\/\/[^\s/:@]+:)["']?([^\s&@"']+)/gi;

/** Shorter values are stand-ins such as "none", which local servers are given. */
const SHORTEST_KEY = 8;
const SHORTEST_GUESSED_KEY = 12;

const HIDDEN = '[hidden]';

export interface Redactor {
  /** A copy of JSON data in which no string holds a secret, or anything that is named like one. */
  data<T>(value: T): T;
  /** The same for a reply, but a value that could be its answer stays. */
  reply(reply: Reply): Reply;
  /** The same kind of error with a short message that holds no secret, and without its cause. */
  error(error: unknown): Error;
  /** Hides credentials that were obtained later, such as a cloud's tokens. */
  add(...credentials: (string | undefined)[]): void;
}

interface Sources {
  env: Environment;
  key?: string;
  headers?: Record<string, string>;
  url?: string;
  command?: string | string[];
  options?: JsonObject;
}

/** Hides what is sent as a credential, and whatever in the environment is named like one. */
export function createRedactor(sources: Sources): Redactor {
  const { sent, named } = findSecrets(sources);
  let all = spellingsOf([...sent, ...named]);
  // A reply is stored for good, and PARTITION_KEY=subscription must not take that word out of it.
  let sure = spellingsOf([...sent.filter((value) => !isWords(value)), ...named.filter(looksRandom)]);
  return {
    data: (value) => hideIn(value, all),
    reply: (reply) => ({ ...hideIn(reply, sure), ...hideIn({ stopReason: reply.stopReason }, all) }),
    error(error) {
      const message = clip(hideIn(messageOf(error), all), 900);
      if (error instanceof InputError) return new InputError(message);
      if (error instanceof CallError) return new CallError(message, error.failure, error.retryAfterMs);
      return new CallError(message, 'final');
    },
    add(...credentials) {
      const fresh = spellingsOf(
        credentials.flatMap((value) => (value && !sure.includes(value) ? value : [])),
      );
      [all, sure] = [
        [...fresh, ...all],
        [...fresh, ...sure],
      ];
    },
  };
}

/** As written, in JSON and in an address; the longest first. */
function spellingsOf(secrets: string[]): string[] {
  const spellings = secrets.flatMap((secret) => [
    secret,
    JSON.stringify(secret).slice(1, -1),
    encodeURIComponent(secret),
  ]);
  return [...new Set(spellings)].sort((a, b) => b.length - a.length);
}

function hideIn<T>(value: T, secrets: string[]): T {
  if (secrets.length === 0) return value;
  const json = JSON.stringify(value);
  if (!secrets.some((secret) => json.includes(secret))) return value;
  const hide = (text: string) => secrets.reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text);
  return JSON.parse(json, (_, part) => (typeof part === 'string' ? hide(part) : part));
}

/** A stand-in for a key, such as "not-needed". */
function isWords(value: string): boolean {
  return /^[a-z]{1,15}([-_ ][a-z]{1,15})?$/i.test(value) && !/[a-z][A-Z]/.test(value);
}

/** Made by a machine: it has a long run of letters and digits, or keeps changing between their kinds. */
function looksRandom(value: string): boolean {
  const changes = value.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[a-zA-Z])/g)?.length ?? 0;
  return (
    !/\s/.test(value) &&
    (changes >= 5 || /[a-z\d]{24}|(?=[a-z]{0,15}\d)(?=\d{0,15}[a-z])[a-z\d]{16}/i.test(value))
  );
}

/** A provider's options, at any depth, with `replace` applied to each credential among them. */
export function withoutCredentials(
  options: JsonObject,
  replace: (value: string) => string = () => HIDDEN,
): JsonObject {
  return JSON.parse(JSON.stringify(options), (name, value) =>
    typeof value === 'string' && CREDENTIAL.test(name.replace(/(?<=[a-z])(?=[A-Z])/g, '_'))
      ? replace(value)
      : value,
  );
}

function findSecrets({ env, key, headers = {}, url, command = [], options = {} }: Sources) {
  const { username, password, searchParams } = new URL(url ?? 'http://localhost');
  const secret = [...Object.entries(headers), ...searchParams].filter(([name]) => SECRET_HEADER.test(name));
  const sent = [
    key,
    password,
    password && Buffer.from(`${username}:${password}`).toString('base64'),
    ...headerVariables(Object.fromEntries(secret)).map((name) => readVariable(env, name)),
    ...secret.map(([, value]) => value),
  ];
  withoutCredentials(options, (value) => String(sent.push(value)));
  const named = [
    ...[...Object.keys(env).filter((name) => SECRET_VARIABLE.test(name)), ...headerVariables(headers)].map(
      (name) => readVariable(env, name),
    ),
    ...Array.from([command].flat().join(' ').matchAll(SECRET_ARGUMENT), (match) => match[1]),
  ];
  const longEnough = (values: (string | undefined)[], least: number) =>
    values
      .map((value = '') => value.replace(/^(Bearer|Basic) /i, ''))
      .filter(({ length }) => length >= least);
  return { sent: longEnough(sent, SHORTEST_KEY), named: longEnough(named, SHORTEST_GUESSED_KEY) };
}

/** An address without its password and query, fit to show or store. */
export function shownUrl(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname.replace(/\/+$/, '');
}

/** The headers or parameters by which a gateway may choose the model. A credential counts by its variable's name. */
export function routingOf(named: Record<string, string> = {}, env: Environment): string[] {
  const route = ([name, written]: [string, string]) => {
    const variables = headerVariables({ [name]: written });
    if (CREDENTIAL.test(name)) return variables.length > 0 ? `${name.toLowerCase()}: ${variables}` : [];
    return `${name.toLowerCase()}: ${[written, ...variables.map((variable) => readVariable(env, variable))]}`;
  };
  return Object.entries(named).flatMap(route).sort();
}
