import { copyFileSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { formatGolden } from '../../src/set/file.ts';
import { GROCERY } from '../made-up-set.ts';
import { CONCURRENCY, type Job, promptOf, REPEATS, type Totals } from './job.ts';

/** One tool's folder for one job. */
export interface Place {
  dir: string;
  job: Job;
  baseUrl: string;
  /** Runs the tool there, untimed, and gives its output. */
  call(args: string[]): Promise<string>;
}

export interface Tool {
  name: string;
  /** The folder that it is installed in, and its command within that. */
  home: string;
  bin: string;
  env?: Record<string, string>;
  /** Writes the job's files and gives the arguments that do it. */
  prepare(place: Place): string[];
  /** The arguments that score the saved replies again; absent if it cannot. */
  rescore?(place: Place): string[];
  /** Read from what it printed or saved. */
  totals(place: Place, stdout: string): Totals | Promise<Totals>;
  /** Where it saves results, within the job's folder. */
  store: string;
}

const write = (dir: string, file: string, data: unknown) =>
  writeFileSync(join(dir, file), JSON.stringify(data));
const copyTask = (file: string, dir: string, as = file) =>
  copyFileSync(new URL(`tasks/${file}`, import.meta.url), join(dir, as));

function select(path: string, sql: string): unknown[] {
  const database = new Database(path);
  const row = database.prepare(sql).raw().get() as unknown[];
  database.close();
  return row;
}

export function mihenk(home: string): Tool {
  const args = `run job --repeats ${REPEATS} --concurrency ${CONCURRENCY} --json`.split(' ');
  return {
    name: 'mihenk',
    home,
    bin: 'node_modules/.bin/mihenk',
    prepare({ dir, job, baseUrl }) {
      writeFileSync(join(dir, 'golden.json'), formatGolden(job.set));
      copyFileSync(new URL('prompts/baseline.md', GROCERY), join(dir, 'prompt.md'));
      write(dir, 'mihenk.yaml', {
        variants: { job: { prompt: 'prompt.md', model: 'compatible:local', baseUrl } },
      });
      return args;
    },
    rescore: () => args,
    totals(_, stdout) {
      const { falseAccepts, misses } = JSON.parse(stdout);
      return { falseAccepts: falseAccepts * REPEATS, misses: misses * REPEATS };
    },
    store: '.mihenk',
  };
}

/** Its cache is on by default. Without it, a run is lighter but its replies cannot be scored again. */
export function promptfoo(home: string, cache: boolean): Tool {
  const args = `eval --repeat ${REPEATS} -j ${CONCURRENCY} --no-table --no-progress-bar --no-share`.split(
    ' ',
  );
  // Written inline, since it loads a scorer's file again for every reply.
  const scorer = `${readFileSync(new URL('tasks/score.mjs', import.meta.url), 'utf8').replace('export ', '')}
    const namedScores = countErrors(output, context.vars.labels);
    const pass = namedScores.falseAccepts + namedScores.misses === 0;
    return { pass, score: Number(pass), reason: '', namedScores };`;
  return {
    name: cache ? 'promptfoo' : 'promptfoo-no-cache',
    home,
    bin: 'node_modules/.bin/promptfoo',
    env: {
      PROMPTFOO_DISABLE_TELEMETRY: '1',
      PROMPTFOO_DISABLE_UPDATE: '1',
      PROMPTFOO_DISABLE_SHARING: '1',
      PROMPTFOO_DISABLE_DEBUG_LOG: '1',
      PROMPTFOO_FAILED_TEST_EXIT_CODE: '0',
    },
    prepare({ dir, job, baseUrl }) {
      writeFileSync(
        join(dir, 'prompt.txt'),
        promptOf(job.rules, { query: '{{query}}', products: '{{products}}' }),
      );
      write(dir, 'promptfooconfig.json', {
        prompts: ['file://prompt.txt'],
        providers: [{ id: 'openai:chat:local', config: { apiBaseUrl: baseUrl, apiKey: 'none' } }],
        defaultTest: { assert: [{ type: 'javascript', value: scorer }] },
        tests: job.cases.map((vars) => ({ vars })),
      });
      return cache ? args : [...args, '--no-cache'];
    },
    rescore: cache ? () => args : undefined,
    totals({ dir }) {
      const newest = 'SELECT prompts FROM evals ORDER BY created_at DESC';
      const [prompts] = select(join(dir, '.promptfoo/promptfoo.db'), newest);
      return JSON.parse(String(prompts))[0].metrics.namedScores;
    },
    store: '.promptfoo',
  };
}

export function evalite(home: string): Tool {
  return {
    name: 'evalite',
    home,
    bin: 'node_modules/.bin/evalite',
    prepare({ dir, job: { rules, cases }, baseUrl }) {
      symlinkSync(join(home, 'node_modules'), join(dir, 'node_modules'));
      write(dir, 'package.json', { type: 'module' });
      write(dir, 'job.json', { rules, cases, baseUrl });
      copyTask('score.mjs', dir);
      copyTask('evalite.mjs', dir, 'job.eval.ts');
      writeFileSync(
        join(dir, 'evalite.config.mjs'),
        `import { createSqliteStorage } from 'evalite/sqlite-storage';
        export default {
          storage: () => createSqliteStorage('results/evalite.db'),
          trialCount: ${REPEATS}, maxConcurrency: ${CONCURRENCY}, hideTable: true, testTimeout: 3600000,
        };`,
      );
      return ['run'];
    },
    totals({ dir }) {
      const sums = "SELECT sum(metadata ->> 'falseAccepts'), sum(metadata ->> 'misses') FROM scores";
      const [falseAccepts, misses] = select(join(dir, 'results/evalite.db'), sums);
      return { falseAccepts: Number(falseAccepts), misses: Number(misses) };
    },
    store: 'results',
  };
}

export function inspect(home: string): Tool {
  const logIn = (dir: string) =>
    join('logs', readdirSync(join(dir, 'logs')).find((name) => name.endsWith('.eval')) ?? '');
  return {
    name: 'inspect',
    home,
    bin: 'bin/inspect',
    env: { LOCAL_API_KEY: 'none', INSPECT_DISPLAY: 'none' },
    prepare({ dir, job: { rules, cases }, baseUrl }) {
      write(dir, 'job.json', { rules, cases });
      copyTask('inspect_task.py', dir);
      const model = `--model openai-api/local/local --model-base-url ${baseUrl}`;
      const work = `--epochs ${REPEATS} --max-connections ${CONCURRENCY} --no-log-realtime --no-score-display`;
      return `eval inspect_task.py ${model} ${work}`.split(' ');
    },
    rescore: ({ dir }) => ['score', logIn(dir), '--action', 'overwrite', '--overwrite'],
    async totals({ dir, job, call }) {
      const { results } = JSON.parse(await call(['log', 'dump', '--header-only', logIn(dir)]));
      const total = (kind: string) =>
        results.scores.find(({ name }: { name: string }) => name === kind).metrics.mean.value *
        job.cases.length *
        REPEATS;
      return { falseAccepts: total('falseAccepts'), misses: total('misses') };
    },
    store: 'logs',
  };
}
