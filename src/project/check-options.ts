import * as z from 'zod';
import { InputError } from '../errors.ts';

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
