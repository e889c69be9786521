import * as z from 'zod';
import type { Tool } from '../../models/model.ts';
import { httpUrl, modelSettings } from '../../models/settings.ts';

const path = z.string().min(1);
const paths = z.union([path, z.array(path).min(1)]);
const json = z.record(z.string(), z.json());

const tool = z.strictObject({
  type: z.literal('function').optional(),
  name: z.string(),
  description: z.string().optional(),
  parameters: json.optional(),
  strict: z.boolean().optional(),
});

/** One variant in mihenk.yaml, after `extends` is applied. */
export const variantSettings = modelSettings.partial().extend({
  prompt: path.optional().describe('The Liquid template of the user message.'),
  system: path.optional().describe('The Liquid template of the system message.'),
  schema: z
    .union([path, json, z.literal(false)])
    .optional()
    .describe(
      'The JSON Schema of the reply, inline or as a file; "none" asks for plain text, "classes" for a class.',
    ),
  classes: z.array(z.string().min(1)).min(2).optional().describe("The classes to offer. Default: the set's."),
  tools: z
    .array(z.union([tool, z.strictObject({ type: z.literal('function'), function: tool })]))
    .optional()
    .describe('Tools that the model answers by calling.'),
  parser: path.optional().describe("A module that turns the reply's text or tool call into candidate ids."),
  policies: path.optional().describe('The policies file that the variant ships with.'),
  temperature: z.number().min(0).optional(),
  topP: z.number().min(0).max(1).optional(),
  topK: z.int().min(0).optional(),
  maxTokens: z.int().positive().optional().describe('The output limit.'),
  seed: z.int().optional().describe("Sent as seed + 1000 × repeat + the case's serial."),
  chunkSize: z
    .int()
    .positive()
    .optional()
    .describe('Split a pool over calls of at most this many candidates.'),
  shuffle: z.boolean().optional().describe('Reorder the candidates on each repeat.'),
  stream: z
    .boolean()
    .optional()
    .describe('Stream replies, to time the first token. Default: in sweeps only.'),
  pinned: z.boolean().optional().describe('The model never changes, so stored replies do not age.'),
  deterministic: z.boolean().optional().describe('The same request always gets the same reply.'),

  module: path.optional().describe('Your own system, as a TypeScript or JavaScript function.'),
  command: z
    .union([path, z.array(z.string()).min(1)])
    .optional()
    .describe('Your own system, as a process that speaks JSON Lines.'),
  url: httpUrl.optional().describe('Your own system, as an HTTP endpoint.'),
  dependsOn: paths
    .optional()
    .describe('The files behind your own system. Results are kept until one changes.'),
  version: z
    .union([z.string(), z.number()])
    .optional()
    .describe('A name for the state of your own system. Results are kept until it changes.'),

  decisions: paths
    .optional()
    .describe('Recorded decisions or outputs, one file a repeat. FILE#NAME picks one variant from a file.'),
  column: z.string().optional().describe("The column of the recording to read, such as one rater's."),
  acceptFrom: z.number().optional().describe('The lowest recorded grade that counts as an accept.'),
  accept: z.array(z.string()).min(1).optional().describe('The recorded words that count as an accept.'),
  missing: z.literal('reject').optional().describe('Count pairs that a decisions file lacks as rejected.'),
  encoding: z.string().optional().describe('The encoding of the decisions files. Default UTF-8.'),
});

export type VariantSettings = z.infer<typeof variantSettings>;

/** A variant has exactly one of these. */
export const SOURCES = ['model', 'module', 'command', 'url', 'decisions'] as const;

export function listOf(value: string | string[] | undefined): string[] {
  return value === undefined ? [] : [value].flat();
}

/** The user's own code with no `dependsOn` or `version`. Nothing tells when it changes. */
export function changesUnseen({ model, decisions, dependsOn, version }: VariantSettings): boolean {
  return (model ?? decisions ?? dependsOn ?? version) === undefined;
}

/** In the one form that models take, however they were written. */
export function toolsOf({ tools }: VariantSettings): Tool[] | undefined {
  return tools?.map((written) => {
    const {
      name,
      description,
      parameters = { type: 'object', properties: {} },
    } = 'function' in written ? written.function : written;
    return { name, description, parameters };
  });
}

/** The file that holds its schema, if one does. */
export function schemaFile({ schema }: VariantSettings): string | undefined {
  return typeof schema === 'string' && schema !== 'none' && schema !== 'classes' ? schema : undefined;
}

/** Its recordings, each with the variant to pick from it. */
export function recordingsOf({ decisions }: VariantSettings): { path: string; pick?: string }[] {
  return listOf(decisions).map((written) => {
    const [, path = written, pick] = /^(.+\.\w+)#(.+)$/.exec(written) ?? [];
    return { path, pick };
  });
}
