import * as z from 'zod';

/** The search that `freeze` asks for each term's candidates. */
export const sourceSettings = z.strictObject({
  url: z.string().optional(),
  module: z.string().optional(),
  catalog: z.string().optional(),
});
