import * as z from 'zod';
import { LIMITS } from '../../limits.ts';

const text = z.string().min(1);

/** The search that `freeze` asks for each term's candidates. It has one of `url`, `module` and `catalog`. */
export const sourceSettings = z.strictObject({
  url: z
    .string()
    .regex(/^https?:\/\//i, 'must be an http:// or https:// address')
    .optional()
    .describe(
      'A search API. {{query}}, {{page}}, {{offset}}, {{cursor}}, {{limit}} and $NAME are filled in.',
    ),
  body: z
    .union([text, z.record(z.string(), z.json()), z.array(z.json())])
    .optional()
    .describe('What to POST, as JSON or as form text, with the same {{names}}.'),
  headers: z
    .record(z.string(), z.string())
    .optional()
    .describe('HTTP headers. $NAME is read from the environment.'),
  results: text.optional().describe('The dotted path to the list of products in a reply.'),
  next: text.optional().describe("The dotted path to the next page's address, or to its {{cursor}}."),
  firstPage: z.int().min(0).optional().describe('The number of the first {{page}}. Default 1.'),
  module: text.optional().describe('A TypeScript or JavaScript function from a term to its products.'),
  catalog: text.optional().describe('A table of products to search by their words.'),
  catalogEncoding: text.optional().describe('The encoding of the catalogue. Default UTF-8.'),

  fields: z
    .record(z.string(), text)
    .optional()
    .describe("Where a product's id, name, price and any other field are, as dotted paths or headers."),
  decimal: z.enum(['point', 'comma']).optional().describe('The decimal mark of prices that come as text.'),
  context: z
    .record(z.string(), z.union([z.string(), z.number(), z.boolean()]))
    .optional()
    .describe('Facts such as the store. They are saved with each case, and can be {{names}} too.'),
  limit: z
    .int()
    .min(1)
    .max(LIMITS.itemsPerCase)
    .optional()
    .describe('The most candidates a term. Default 100.'),
  timeout: z
    .number()
    .positive()
    .max(3600)
    .optional()
    .describe('Seconds to wait for one page or call. Default 30.'),
  retries: z.int().min(0).max(20).optional().describe('Further tries after a passing failure. Default 3.'),
  concurrency: z
    .int()
    .min(1)
    .max(LIMITS.concurrency)
    .optional()
    .describe('Terms searched at once. Default 4.'),
});

export type SourceSettings = z.infer<typeof sourceSettings>;

export const SOURCE_DEFAULTS = { limit: 100, timeout: 30, retries: 3, concurrency: 4, firstPage: 1 };

export type SearchSettings = SourceSettings & typeof SOURCE_DEFAULTS;

export const SEARCH_KINDS = ['url', 'module', 'catalog'] as const;
