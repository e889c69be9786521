import { inputLength, tokensOf } from '../../models/builtin/tokens.ts';
import { type Model, type ModelRequest, turnsOf } from '../../models/model.ts';
import { valueAt } from '../../text/dotted-path.ts';
import { wordsOf } from '../../text/term.ts';

/**
 * `builtin:keywords` on answer cases. It gives the class that shares most with the input: in its name, in the prompt's
 * lines that name it, and in the examples that it answers. Where no class is asked for, it repeats the input.
 */
export function createClassifier(): Model {
  return {
    async call(request) {
      const text = classify(request) ?? request.input?.query ?? '';
      return {
        status: 'complete',
        text,
        usage: { input: inputLength(request), cached: 0, reasoning: 0, output: tokensOf(text).length },
      };
    },
  };
}

const stemsOf = (text: string) => new Set(wordsOf(text).map((word) => word.slice(0, 5)));

let last: { key: string; words: Set<string>[] } | undefined;

function classify(request: ModelRequest): string | undefined {
  const names = valueAt(request.schema, 'properties.class.enum') as string[] | undefined;
  if (!names) return undefined;
  const query = request.input?.query ?? '';
  const turns = turnsOf(request);
  const lines = turns.flatMap(({ role, content }, at) =>
    role === 'assistant' ? [`${content} ${turns[at - 1]?.content}`] : content.replace(query, '').split('\n'),
  );
  const key = [...names, ...lines].join('\n');
  if (last?.key !== key) {
    const about = names.map((name) => [name]);
    for (const line of lines) {
      const named = names.filter((name) => line.includes(name));
      const longest = named.find((name) => named.every((other) => name.includes(other)));
      about[names.indexOf(longest ?? '')]?.push(line);
    }
    last = { key, words: about.map((texts) => stemsOf(texts.join(' '))) };
  }
  const scores = names.map(() => 0);
  for (const stem of stemsOf(query)) {
    const having = last.words.flatMap((words, at) => (words.has(stem) ? at : []));
    for (const at of having) (scores[at] as number) += 1 / having.length ** 2;
  }
  return names[scores.indexOf(Math.max(...scores))];
}
