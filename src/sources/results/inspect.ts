import { sum } from '../../stats/descriptive.ts';
import { isObject } from '../../text/dotted-path.ts';
import { examples } from '../../text/phrases.ts';
import { keyOf, type Result, type ResultFile, scoresIn, slicesIn } from './result.ts';

export interface InspectLog {
  status?: string;
  eval: { config?: { epochs?: number; epochs_reducer?: string[] } };
  samples?: unknown[] | null;
}

type Content = string | { text?: string }[];

interface Sample {
  id: string | number;
  input: string | { role: string; content: Content }[];
  target?: string | string[];
  choices?: string[] | null;
  output?: { completion?: string; choices?: { message: { content: Content } }[] };
  scores?: Record<string, { value: unknown }> | null;
  score?: { value: unknown } | null;
  metadata?: unknown;
  error?: { message?: string } | null;
  model_usage?: Record<string, { total_cost?: number | null }>;
  working_time?: number | null;
  attachments?: Record<string, string>;
}

export function isInspectLog(value: unknown): value is InspectLog {
  return isObject(value) && isObject(value.eval) && 'task' in value.eval;
}

export function readInspect({ status, eval: { config } }: InspectLog, results: Result[]): ResultFile {
  const reducers =
    (config?.epochs ?? 1) > 1 ? (config?.epochs_reducer ?? []).filter((name) => name !== 'mean') : [];
  const notes = [
    status !== 'success' && `Its run did not finish (${status ?? 'started'}).`,
    reducers.length > 0 &&
      `Its epochs count as repeats, by their mean, where Inspect took ${examples(reducers)}.`,
  ];
  return { tool: 'Inspect', results, repeats: config?.epochs, notes: notes.filter((note) => note !== false) };
}

export function readSample(given: unknown): Result {
  const sample = given as Sample;
  const { input, choices, output, attachments = {} } = sample;
  const text = (content: Content = '') =>
    (typeof content === 'string' ? [content] : content.map((part) => part.text ?? ''))
      .map((part) => attachments[part.replace('attachment://', '')] ?? part)
      .join('');
  const asked =
    typeof input === 'string'
      ? text(input)
      : input.flatMap(({ role, content }) => (role === 'system' ? [] : text(content))).join('\n');
  // Choices may be shuffled, and the target's letter with them.
  const targets = [sample.target ?? []]
    .flat()
    .map((target) => (/^[A-Z]$/.test(target) && choices?.[target.charCodeAt(0) - 65]) || target);
  const scores = Object.entries(sample.scores ?? (sample.score ? { score: sample.score } : {})).flatMap(
    ([name, { value }]): [string, unknown][] =>
      isObject(value) && !Array.isArray(value)
        ? Object.entries(value).map(([part, each]) => [`${name}.${part}`, each])
        : [[name, value]],
  );
  const costs = Object.values(sample.model_usage ?? {}).map(({ total_cost: cost }) => cost ?? Number.NaN);
  return {
    variant: '',
    key: keyOf([asked, targets, choices?.toSorted() ?? []]),
    id: String(sample.id),
    input: asked,
    context: choices?.length ? keyOf(choices.toSorted()) : undefined,
    scores: scoresIn(scores),
    failed: sample.error ? (sample.error.message ?? 'an error') : undefined,
    output: text(output?.completion ?? output?.choices?.[0]?.message.content),
    slices: slicesIn(sample.metadata),
    cost: sum(costs) || undefined,
    latency: typeof sample.working_time === 'number' ? 1000 * sample.working_time : undefined,
  };
}
