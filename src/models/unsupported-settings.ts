import { messageOf } from '../errors.ts';
import { type Adapter, type Draft, draftRequest } from './adapter.ts';
import type { JsonObject, ModelRequest } from './model.ts';
import { describeDropped } from './reply.ts';
import { constraintsOf, withoutConstraints } from './schema-constraints.ts';

/** Options that would silently override the variant's own settings. */
const RESERVED = ['n', 'model', 'stream', 'max_tokens', 'temperature', 'top_p', 'top_k', 'seed'];

/** Finds settings that would not take effect, by building the request. Each set of settings is tried once. */
export function createSettingsCheck(adapter: Adapter, model: string, baseUrl: string) {
  const known = new Map<string, Promise<string | undefined>>();
  return (request: ModelRequest): Promise<string | undefined> => {
    const { temperature, topP, topK, maxTokens, seed, schema, tools, options } = request;
    const key = JSON.stringify([
      temperature,
      topP,
      topK,
      maxTokens,
      seed === undefined,
      schema,
      tools,
      options,
    ]);
    let found = known.get(key);
    if (!found) {
      found = findDropped(adapter, model, baseUrl, request).then((dropped) =>
        dropped.length > 0 ? describeDropped(model, dropped) : undefined,
      );
      known.set(key, found);
    }
    return found;
  };
}

async function findDropped(
  adapter: Adapter,
  model: string,
  baseUrl: string,
  request: ModelRequest,
): Promise<string[]> {
  const { options = {}, tools = [] } = request;
  const reserved = RESERVED.find((name) => Object.hasOwn(options, name));
  if (reserved)
    return [`options.${reserved} is set by mihenk, from the variant's own settings and the repeats`];
  const choices = tools.length > 0 ? ['auto', 'required', ...tools.map(({ name }) => name)] : [];
  if (options.toolChoice !== undefined && !choices.includes(String(options.toolChoice))) {
    return ["options.toolChoice needs tools, and must be auto, required or a tool's name"];
  }
  const sampling = (['temperature', 'topP', 'topK'] as const).filter((key) => request[key] !== undefined);
  if (sampling.length > 0 && ignoresSampling(model))
    return [`the provider accepts but ignores ${sampling.join(' and ')}`];
  if (request.schema && isOllamaCloud(model, baseUrl))
    return ['Ollama Cloud ignores the schema of a reply, so it needs "schema: none"'];
  const known = adapter.whyUnsupported?.(request);
  if (known) return [known];

  let draft: Draft;
  try {
    draft = await draftRequest(adapter, request);
  } catch (error) {
    return [describeInvalid(error)];
  }
  const dropped = [...draft.dropped];
  // The AI SDK silently strips unknown options. If nonsense in one leaves the request the same, it is unknown.
  for (const [path, corrupted] of corruptEach(options)) {
    const other = await draftRequest(adapter, { ...request, options: corrupted }).catch(() => undefined);
    if (other?.body !== draft.body) continue;
    const spelling = path.includes('_') ? ` (the AI SDK's names are in camelCase)` : '';
    dropped.push(`options.${path} is not an option of this provider${spelling}`);
  }
  // In the same way, a constraint whose removal leaves the request the same is not sent.
  for (const keyword of constraintsOf([request.schema, tools])) {
    const [schema, looser] = withoutConstraints(
      [request.schema, request.tools] as const,
      (each) => each === keyword,
    );
    const other = await draftRequest(adapter, { ...request, schema, tools: looser }).catch(() => undefined);
    if (other?.body === draft.body) dropped.push(`the schema's "${keyword}" would not be sent`);
  }
  return dropped;
}

function isOllamaCloud(model: string, baseUrl: string): boolean {
  return new URL(baseUrl).hostname === 'ollama.com' || /^(ollama|compatible):.*[:-]cloud$/.test(model);
}

/** Each option's path, with a copy of the options in which only that one is nonsense. */
function corruptEach(options: JsonObject): [string, JsonObject][] {
  return Object.entries(options).flatMap(([name, value]): [string, JsonObject][] => {
    const nested = typeof value === 'object' && value !== null && !Array.isArray(value);
    if (!nested) return [[name, { ...options, [name]: [[null]] }]];
    return corruptEach(value as JsonObject).map(([path, inner]) => [
      `${name}.${path}`,
      { ...options, [name]: inner },
    ]);
  });
}

function describeInvalid(error: unknown): string {
  const issue = Object(error).cause?.cause?.issues?.[0];
  return issue ? `options.${issue.path.join('.')}: ${issue.message}` : messageOf(error).replace(/\.$/, '');
}

/** Gemini 3.5 Flash-Lite and every Gemini from 3.6 on, through whichever provider. */
function ignoresSampling(model: string): boolean {
  const [, major = 0, minor = 0] = /gemini-(\d+)(?:\.(\d+))?-/.exec(model) ?? [];
  return Number(major) * 100 + Number(minor) >= 306 || model.includes('gemini-3.5-flash-lite');
}
