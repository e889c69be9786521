import { InputError, messageOf } from '../errors.ts';
import { clip } from '../text/phrases.ts';
import { headerVariables, readVariable } from './headers.ts';
import { CallError } from './model.ts';
import type { Environment } from './settings.ts';

const SECRET_HEADER = /auth|key|token|secret|cookie|password|signature/i;
/** Left out of a model's identity. Narrower than the above, since leaving out a routing header would mix two models' replies. */
const CREDENTIAL = /(^|[-_])(auth|authorization|(api|access)?(key|token)|secret|cookie|password|signature)$/i;
const SECRET_VARIABLE = /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD)$/i;
const SECRET_ARGUMENT =
  /(?:(?:\b|_)(?:api_?key|key|token|secret|password|bearer)[=: ]+|:\/\/[^\s/:@]+:)["']?([^\s&@"']+)/gi;

// Local servers are given stand-ins such as "none". Hiding those would damage ordinary replies.
const SHORTEST_KEY = 8;
const SHORTEST_GUESSED_KEY = 12;

export interface Redactor {
  /** A copy of JSON data in which no string holds a secret. */
  data<T>(value: T): T;
  /** The same kind of error with a short message that holds no secret, and without its cause. */
  error(error: unknown): Error;
}

interface Sources {
  env: Environment;
  key?: string;
  headers?: Record<string, string>;
  url?: string;
  command?: string | string[];
}

/** Hides what is sent as a credential, and whatever in the environment is named like one. */
export function createRedactor(sources: Sources): Redactor {
  const spellings = findSecrets(sources)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)])
    .sort((a, b) => b.length - a.length);
  const secrets = [...new Set(spellings)];
  const text = (value: string) =>
    secrets.reduce((rest, secret) => rest.replaceAll(secret, '[hidden]'), value);
  return {
    data(value) {
      if (secrets.length === 0) return value;
      const json = JSON.stringify(value);
      if (!secrets.some((secret) => json.includes(secret))) return value;
      return JSON.parse(json, (_, part) => (typeof part === 'string' ? text(part) : part));
    },
    error(error) {
      const message = clip(text(messageOf(error)), 900);
      if (error instanceof InputError) return new InputError(message);
      if (error instanceof CallError) return new CallError(message, error.failure, error.retryAfterMs);
      return new CallError(message, 'final');
    },
  };
}

function findSecrets({ env, key, headers = {}, url, command = [] }: Sources): string[] {
  const { username, password, searchParams } = new URL(url ?? 'http://localhost');
  const sent = [
    key,
    password,
    password && Buffer.from(`${username}:${password}`).toString('base64'),
    ...headerVariables(headers).map((name) => readVariable(env, name)),
    ...[...Object.entries(headers), ...searchParams]
      .filter(([name]) => SECRET_HEADER.test(name))
      .map(([, value]) => value.replace(/^(Bearer|Basic) /i, '')),
  ];
  const named = Object.keys(env)
    .filter((name) => SECRET_VARIABLE.test(name))
    .map((name) => readVariable(env, name) ?? '')
    .concat(Array.from([command].flat().join(' ').matchAll(SECRET_ARGUMENT), (match) => match[1] ?? ''))
    .filter((value) => value.length >= SHORTEST_GUESSED_KEY);
  return [...sent, ...named].flatMap((value) => (value && value.length >= SHORTEST_KEY ? value : []));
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
