import { modelServer } from './model-server.ts';
import { makeSet } from './project.ts';
import { warmProject } from './warm-command.ts';

const LIST = '{{ query }}\n{% for c in candidates %}{{ c.n }}. {{ c.name }}\n{% endfor %}';

/**
 * A project whose variants `a` and `b` ask a local server. `answer` gets each call, with `side` saying
 * which variant sent it. By default the right reply to every case is [1, 2], of four candidates.
 * With `make: makeProject`, each command gets a process of its own.
 */
export async function labelledProject(
  answer,
  { set = makeSet(8), a = {}, b = {}, settings = {}, files = {}, make = warmProject } = {},
) {
  const server = await modelServer((call) => answer(Object.assign(call, { side: call.prompt[0] })));
  const variants = {
    a: { prompt: 'a.md', model: 'compatible:test', baseUrl: server.baseUrl, ...a },
    b: { extends: 'a', prompt: 'b.md', ...b },
    ...settings.variants,
  };
  const project = make({
    'golden.json': set,
    'a.md': `a: ${LIST}{{ policy }}`,
    'b.md': `b: ${LIST}{{ policy }}`,
    'mihenk.yaml': { ...settings, variants },
    ...files,
  });
  const ledger = (type) =>
    project
      .read('ledger.jsonl')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
      .filter((entry) => entry.type === type);
  return { ...project, calls: server.calls, baseUrl: server.baseUrl, ledger };
}

/** Large enough to adopt a change: 60 cases of 20 candidates to accept and 20 to reject. */
export const largeSet = (options = {}) => makeSet(60, { candidates: 40, good: 20, ...options });

/** The numbers from 1 to `last`. */
export const upTo = (last) => Array.from({ length: last }, (_, index) => index + 1);
