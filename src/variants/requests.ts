import { InputError } from '../errors.ts';
import type { AnswerCase, Candidate, SelectCase } from '../golden/schema.ts';
import type { CaseInput, JsonObject, ModelRequest, ShownCandidate } from '../models/model.ts';
import { seededRandom, shuffled } from '../stats/random.ts';
import { ownSchema, type VariantFiles } from './files.ts';
import type { Shown } from './read-reply.ts';
import { compileTemplate } from './template.ts';

/** What a request is made from: a case, or a live query in production. */
export type Question =
  Pick<SelectCase, 'kind' | 'query' | 'candidates'> | Pick<AnswerCase, 'kind' | 'query' | 'fields'>;

/** One call's worth of a question: all of it, or one chunk of its pool. */
export interface Part extends Shown {
  request: ModelRequest;
}

/** `order` seeds the shuffle of a variant that asks for one. */
export type MakeParts = (question: Question, policy: string | null, order: number) => Part[];

const ACCEPT_SCHEMA: JsonObject = {
  type: 'object',
  properties: { accept: { type: 'array', items: { type: 'integer' } } },
  required: ['accept'],
  additionalProperties: false,
};

const LINE_BREAK = /[\n\v\f\r\u0085\u2028\u2029]+/g;

/** Turns a variant's settings and templates into requests. Measuring and production both use it. */
export function partsMaker(files: VariantFiles, columns?: string[]): MakeParts {
  const { settings } = files;
  const { tools, temperature, topP, topK, maxTokens, seed, options } = settings;
  if (files.prompt?.text.trim() === '')
    throw new InputError('the prompt is empty.', { file: files.prompt.file });
  const prompt = files.prompt && compileTemplate(files.prompt, columns);
  const system = files.system && compileTemplate(files.system, columns);
  const schema = ownSchema(files);
  const ownFormat = !prompt || settings.schema !== undefined || settings.parser || tools;
  // In a prompt, a line break inside a name would pass for the start of another candidate.
  const asText = prompt ? (text: string) => text.replace(LINE_BREAK, ' ') : (text: string) => text;

  const part = (kind: Part['kind'], input: CaseInput, positions: number[]): Part => ({
    kind,
    input,
    positions,
    request: {
      input,
      system: system?.(input),
      prompt: prompt?.(input) ?? '',
      schema: kind === 'select' && !ownFormat ? ACCEPT_SCHEMA : schema,
      ...{ tools, temperature, topP, topK, maxTokens, seed, options },
    },
  });

  return (question, policy, order) => {
    if (question.kind === 'answer') {
      return [part('answer', { query: question.query, candidates: [], policy, fields: question.fields }, [])];
    }
    const listed = question.candidates.map((_, position) => position);
    const pool = settings.shuffle ? shuffled(listed, seededRandom(order)) : listed;
    const size = settings.chunkSize ?? pool.length;
    const parts: Part[] = [];
    for (let start = 0; start < pool.length; start += size) {
      const positions = pool.slice(start, start + size);
      const input = {
        query: asText(question.query),
        // Made anew when asked for: a language model reads only the prompt, and a large set has many.
        get candidates() {
          return positions.map((at, index) => show(question.candidates[at] as Candidate, index + 1, asText));
        },
        policy,
      };
      parts.push(part('select', input, positions));
    }
    return parts;
  };
}

/** Built field by field, so that a label or group can never slip through. */
function show({ id, name, price, fields }: Candidate, n: number, asText: (text: string) => string) {
  const text = asText(name ?? id);
  const shown: ShownCandidate = price === undefined ? { n, id, name: text } : { n, id, name: text, price };
  for (const column in fields) {
    const value = fields[column];
    if (!Object.hasOwn(shown, column)) shown[column] = typeof value === 'string' ? asText(value) : value;
  }
  return shown;
}
