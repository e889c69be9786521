import { InputError } from '../errors.ts';
import type { Environment } from './settings.ts';

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_VALUE = /^[\t\x20-\x7e]*$/;
const VARIABLE = /\$\$|\$([A-Za-z_]\w*)|\$\{([A-Za-z_]\w*)\}/g;

/** Headers with lower-case names, and $NAME or ${NAME} filled in from the environment. $$ is a dollar sign. */
export function resolveHeaders(
  headers: Record<string, string> | undefined,
  env: Environment,
): Record<string, string> {
  const resolved = Object.entries(headers ?? {}).map(([name, template]) => {
    if (!HEADER_NAME.test(name)) throw new InputError(`${JSON.stringify(name)} cannot be a header's name.`);
    const value = template.replace(VARIABLE, (_, bare, braced) => {
      const variable: string | undefined = bare ?? braced;
      if (variable === undefined) return '$';
      const found = readVariable(env, variable);
      if (found !== undefined) return found;
      throw new InputError(`The header ${name} needs ${variable}. Set it in the environment or in .env.`);
    });
    return [name.toLowerCase(), headerValue(value, `The header ${name}`)];
  });
  return Object.fromEntries(resolved);
}

/** The environment variables that these headers read. */
export function headerVariables(headers: Record<string, string> | undefined): string[] {
  return Object.values(headers ?? {}).flatMap((template) =>
    [...template.matchAll(VARIABLE)].flatMap(([, bare, braced]) => bare ?? braced ?? []),
  );
}

/** An empty variable counts as unset, and a pasted line break is no part of its value. */
export function readVariable(env: Environment, name: string): string | undefined {
  return (Object.hasOwn(env, name) && env[name]?.trim()) || undefined;
}

/** The message leaves the value out, since it may be a key. */
export function headerValue(value: string, what: string): string {
  if (HEADER_VALUE.test(value)) return value;
  throw new InputError(`${what} holds a line break or another character that HTTP headers cannot carry.`);
}
