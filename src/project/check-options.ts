import * as z from 'zod';
import { InputError } from '../errors.ts';
import { grouped } from '../text/phrases.ts';

export const languageCode = z
  .string()
  .regex(/^[a-z]{2,3}([-_]\w+)*$/i, 'must be a code such as tr or en')
  .optional();

/** Parses a job's options, and names a wrong one by its flag. */
export function checkOptions<Schema extends z.ZodType>(schema: Schema, options: unknown): z.output<Schema> {
  const parsed = schema.safeParse(options);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const flag = String(issue?.path[0] ?? '').replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  throw new InputError(`${flag && `--${flag}: `}${issue?.message}`);
}

/** Checks a count that a flag or a program gave. */
export function wholeNumber(name: string, value: number, most: number): number {
  if (Number.isInteger(value) && value >= 1 && value <= most) return value;
  throw new InputError(`The ${name} must be a whole number from 1 to ${grouped(most)}, not ${value}.`);
}
