import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { openDatabase } from '../src/calls/store/database.ts';
import { BIN, makeProject } from './project.ts';

const page = readFileSync(new URL('../docs/guide/tutorial.md', import.meta.url), 'utf8');
const squeezed = (text) => text.replace(/ +/g, ' ').trim();

test('the tutorial prints what it shows, and each claim of its story holds', {
  timeout: 180_000,
}, async () => {
  const { dir, json, run } = makeProject();
  const storedReplies = () => {
    const database = openDatabase(`${dir}/.mihenk/replies.db`);
    const [count] = database.prepare('SELECT count(*) FROM replies').raw().get();
    database.close();
    return count;
  };
  let afterVerdict = 0;

  const claims = {
    async 'mihenk init --example grocery'() {
      expect((await run('explain', 'baseline', 'maden suyu')).stderr).toContain('holdout case');
    },
    async 'mihenk explain baseline "maden suyu"'() {
      const { slices, causes, others, calls } = await json('explain', 'baseline', 'maden suyu');
      expect(slices).toContainEqual({
        by: 'facet',
        name: 'flavoured',
        kind: 'falseAccepts',
        wrong: 0,
        of: 18,
      });
      expect([causes.map(({ name }) => name), others, calls]).toEqual([['multipack', 'premium'], [], 0]);
    },
    async 'mihenk compare baseline multipack'() {
      afterVerdict = storedReplies();
      expect((await json('history')).verdicts).toMatchObject([{ verdict: 'trade-off', changed: false }]);
    },
    async 'mihenk audit'() {
      const { facets, findings } = await json('audit');
      expect(facets[0]).toMatchObject({
        name: 'multipack',
        asked: 8,
        rejected: 7,
        dissenters: ['noodle'],
        blanket: ['noodle'],
      });
      expect(findings.filter(({ decisive }) => decisive)).toMatchObject([
        { kind: 'dissent', cases: ['noodle'] },
      ]);
    },
    async 'mihenk history'() {
      const { verdicts } = await json('history');
      expect(verdicts).toMatchObject([
        { verdict: 'trade-off', changed: true, today: { verdict: 'not-shown', reason: 'checks-pending' } },
      ]);
      expect(storedReplies()).toBe(afterVerdict);
    },
  };

  let output = '';
  for (const [, language, body] of page.matchAll(/^```(\w+)\n([\s\S]*?)^```/gm)) {
    if (language === 'text') {
      for (const line of body.split('\n')) expect(output).toContain(squeezed(line));
      continue;
    }
    const script = `mihenk() { "$NODE" "$BIN" "$@"; }\n${body}`;
    const env = { ...process.env, NODE: process.execPath, BIN };
    output = squeezed((await promisify(execFile)('sh', ['-ec', script], { cwd: dir, env })).stdout);
    await claims[body.trim()]?.();
    delete claims[body.trim()];
  }
  expect(Object.keys(claims)).toEqual([]);
});
