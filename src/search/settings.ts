import * as z from 'zod';
import { messageOf } from '../errors.ts';
import { compilePattern } from '../text/pattern.ts';
import { sourceSettings } from './freeze/settings.ts';

const pattern = z.string().superRefine((source, context) => {
  try {
    compilePattern(source);
  } catch (error) {
    context.addIssue(messageOf(error));
  }
});

/** The keys that product search adds to mihenk.yaml. */
export const searchSettings = {
  facets: z
    .record(z.string(), pattern)
    .default({})
    .describe('Traits that cut across kinds of product, each as a pattern on the name.'),
  source: sourceSettings.optional().describe('The search that `freeze` asks.'),
};
