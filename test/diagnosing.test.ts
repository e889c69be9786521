import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { audit } from '../src/features/audit/audit.ts';
import { settleFinding, unsettleFinding } from '../src/features/audit/settle.ts';
import { makePolicies } from '../src/search/policies/policies.ts';
import { labelledProject } from './labelled-project.ts';
import { makeSet } from './project.ts';

const LIST = '{{ query }}\n{% for c in candidates %}- {{ c.n }}. {{ c.name }}\n{% endfor %}{{ policy }}';
const price = { input: 1, output: 1 };

/** Cases of a group to accept and a group to reject, with their policies. */
function withPolicies(size, options = {}) {
  const set = makeSet(size, options);
  for (const found of set.cases) {
    found.groups = [
      { letter: 'A', name: 'plain' },
      { letter: 'B', name: 'fancy' },
    ];
    for (const one of found.candidates) one.group = one.label === 'accept' ? 'A' : 'B';
  }
  return { set, a: { policies: 'policies.json', price }, files: { 'policies.json': makePolicies(set) } };
}

function pipe(project, text, ...args) {
  const { child, done } = project.start(args);
  child.stdin.end(text);
  return done;
}

describe('explain', () => {
  test('tells steady errors from flaky ones, and keeps unusable replies out of both', async () => {
    const replies = [[1, 2, 3], [1, 3], 'no idea', [1, 2, 3], [1, 2, 3]];
    const project = await labelledProject(() => replies.shift());
    const result = await project.json('explain', 'a', 'TERM 2', '--raw', '--concurrency', '1');
    expect(result).toMatchObject({
      steady: { falseAccepts: 1, misses: 0 },
      flaky: { falseAccepts: 0, misses: 1 },
      others: [
        { id: 'p2-3', wrong: 4, repeats: 4, steady: true },
        { id: 'p2-2', wrong: 1, steady: false },
      ],
      summary: { unusable: { invalid: 1 } },
      calls: 5,
    });
    expect(result.raw).toMatchObject([{ prompt: project.calls[0].prompt }]);
    expect(result.raw[0].replies[2]).toMatchObject({ repeat: 3, text: 'no idea' });
    expect(project.ledger('ran')).toMatchObject([{ queries: ['term 2'] }]);
  });

  test('finds a word that the errors share across cases', async () => {
    const set = makeSet(8);
    for (const found of set.cases.slice(0, 3)) found.candidates[2].name += ' Şampuan';
    const project = await labelledProject(({ serial }) => (serial < 3 ? [1, 2, 3] : [1, 2]), { set });
    expect((await project.json('explain', 'a')).causes).toMatchObject([
      { by: 'word', name: 'şampuan', wrong: 3, of: 3, errors: 3 },
    ]);
  });

  test("uses a comparison's replies on general rules, and fetches only a case that was burned since", async () => {
    const standing = (serial) => (serial === 7 ? 'holdout' : 'train');
    const project = await labelledProject(
      ({ side }) => (side === 'a' ? [1, 2, 3] : [1]),
      withPolicies(8, { standing }),
    );
    await project.json('compare', 'a', 'b', '--repeats', '2');
    const { measured, calls, against } = await project.json('explain', 'b', '--against', 'a');
    expect([measured, calls]).toEqual(['general-rules', 0]);
    const ids = ({ causes, others }) =>
      [...causes.flatMap(({ products }) => products), ...others].map(({ id }) => id).sort();
    expect(ids(against.worse)).toEqual([0, 1, 2, 3, 4, 5, 6].map((serial) => `p${serial}-2`));
    expect(ids(against.better)).toEqual([0, 1, 2, 3, 4, 5, 6].map((serial) => `p${serial}-3`));

    await project.json('holdout', 'burn', 'term 7');
    expect(await project.json('explain', 'b', '--dry-run')).toMatchObject({ calls: 2 });
    expect(await project.json('explain', 'b')).toMatchObject({ measured: 'general-rules', calls: 2 });
  });

  test('shows the failed checks and the answers of an answer case', async () => {
    const checks = [
      { type: 'contains', label: 'accept', value: 'refund' },
      { type: 'contains', label: 'reject', value: 'sorry' },
    ];
    const set = {
      format: 1,
      nextSerial: 2,
      cases: [0, 1].map((serial) => ({
        kind: 'answer',
        serial,
        query: `term ${serial}`,
        standing: 'train',
        checks,
      })),
    };
    const project = await labelledProject(() => 'Sorry, \x1b[31ma refund', { set });
    expect((await project.json('explain', 'a')).causes).toMatchObject([
      { by: 'check', name: 'must not contain "sorry"', wrong: 2, of: 2 },
    ]);
    expect((await project.run('explain', 'a', 'term 1')).stdout).toContain(
      'Answered 3×: Sorry, \\u001b[31ma refund',
    );
    expect((await project.json('audit')).findings.map(({ text }) => text)).toContain(
      '"term 0" must not contain "sorry", but every variant and repeat failed it (1 variant, 3 repeats).',
    );
  });
});

describe('audit and review', () => {
  const acceptsThird = ({ serial }) => (serial < 2 ? [1, 2, 3] : [1, 2]);

  test('a choice changes the label, "leave" is remembered, and a bad line stops the rest', async () => {
    const project = await labelledProject(acceptsThird);
    await project.json('run', 'a');
    const before = project.read('golden.json');
    const bad = await pipe(project, 'maybe\naccept\n', 'label', '--review');
    expect([bad.code, project.read('golden.json')]).toEqual([2, before]);

    const { stdout } = await pipe(
      project,
      '2\nundo\nAccept # it is fine\nleave\n',
      'label',
      '--review',
      '--by',
      'Deniz',
      '--json',
    );
    expect(JSON.parse(stdout)).toMatchObject({
      settled: [{ choice: 'accept' }, { choice: 'leave' }],
      remaining: 0,
    });
    const { cases, settled } = JSON.parse(project.read('golden.json'));
    expect(cases[0].candidates[2]).toMatchObject({
      label: 'accept',
      overruled: { by: 'Deniz', reason: 'it is fine' },
    });
    expect([cases[1].candidates[2].label, Object.keys(settled).length]).toEqual(['reject', 1]);
    expect(await project.json('audit')).toMatchObject({ findings: [], settled: 1 });
    expect(project.calls).toHaveLength(24);
  });

  test('a finding whose labels have changed meanwhile is refused, until that is undone', async () => {
    const { dir, json } = await labelledProject(acceptsThird);
    await json('run', 'a');
    const [{ id }] = (await audit({ dir })).findings;
    await expect(settleFinding({ dir, id, choice: 'reject' })).rejects.toThrow('"accept" and "leave"');
    const { undo } = await settleFinding({ dir, id, choice: 'accept' });
    expect(await settleFinding({ dir, id, choice: 'leave' })).toEqual({ saved: false, cases: [] });
    await unsettleFinding({ dir, ...undo });
    expect((await audit({ dir })).findings[0].id).toBe(id);
  });

  test('one variant that agrees with a label, if only thanks to its policies, keeps it from being contradicted', async () => {
    const { set, files } = withPolicies(4);
    const project = await labelledProject(({ prompt }) => (prompt.includes('fancy') ? [1, 2] : [1, 2, 3]), {
      set,
      files,
      b: { prompt: 'a.md', policies: 'policies.json' },
      settings: { variants: { broken: { extends: 'a', prompt: 'absent.md' } } },
    });
    await project.json('run', 'a');
    expect((await project.json('audit')).findings).toHaveLength(4);
    await project.json('run', 'b');
    expect(await project.json('audit')).toMatchObject({
      findings: [],
      unread: [expect.stringContaining('absent.md')],
    });
  });
});

describe('history', () => {
  test('scores old replies on new labels, and prices the changed policy before it is written', async () => {
    const options = withPolicies(8);
    const project = await labelledProject(({ side }) => (side === 'a' ? [1, 2] : [1, 2, 3, 4]), options);
    await project.run('compare', 'a', 'b', '--repeats', '3', '--require', 'no-harm');
    await project.json('label', 'term 1', '--answer', 'all');
    const asked = project.calls.length;

    const [past] = (await project.json('history')).verdicts;
    expect(past).toMatchObject({
      labelsChanged: true,
      candidate: { falseAccepts: 16, misses: 0 },
      today: { baseline: { falseAccepts: 0, misses: 2 }, candidate: { falseAccepts: 14, misses: 0 } },
      fresh: { changedPolicies: ['term 1'], policiesStale: true, calls: 6 },
    });
    expect(past.fresh.cost).toBeGreaterThan(0);
    expect((await project.json('history', past.id)).verdicts[0].assessment.candidate.falseAccepts).toBe(14);
    expect(project.calls).toHaveLength(asked);

    await project.json('policies');
    await project.run('compare', 'a', 'b', '--repeats', '3', '--require', 'no-harm');
    expect(project.calls).toHaveLength(asked + 6);
  });

  test('lists a verdict whose replies are elsewhere, without guessing at it', async () => {
    const project = await labelledProject(({ side }) => (side === 'a' ? [1, 2] : [1]), withPolicies(8));
    await project.json('compare', 'a', 'b', '--repeats', '2');
    rmSync(`${project.dir}/.mihenk`, { recursive: true });
    await project.json('label', 'term 1', '--answer', 'all');
    const [past] = (await project.json('history')).verdicts;
    expect(past).toMatchObject({
      verdict: 'reject',
      candidate: { misses: 8 },
      stored: false,
      labelsChanged: true,
    });
    expect(past.today).toBeUndefined();
    expect((await project.run('history')).stdout).toContain('not in this store');
  });
});

describe('ablate', () => {
  test('says what each rule and the policies earn, after the price, and what stopping saved', async () => {
    const answer = ({ prompt, body }) => [
      1,
      ...(prompt.includes('harmful') ? [] : [2]),
      ...(body.messages[0].content.includes('useful') ? [] : [3]),
    ];
    const { files, set, a } = withPolicies(40);
    const project = await labelledProject(answer, {
      set,
      a: { ...a, system: 'system.md', pinned: true },
      files: {
        ...files,
        'system.md': 'Be brief.\n1. A rule that\n   is useful.\n',
        'a.md': `- harmful\n- ${'x'.repeat(67)}\n{% if query == "none" %}- unsent\n{% endif %}\n${LIST}`,
      },
    });
    const planned = await project.json('ablate', 'a', '--dry-run');
    // 10 repeats of 40 cases: the whole prompt with and without policies, and without each of three rules.
    expect([planned.calls, project.calls.length]).toEqual([2000, 0]);

    const { stdout, stderr } = await project.run('ablate', 'a', '--json');
    const { parts, calls, saved } = JSON.parse(stdout);
    expect(stderr).toMatch(/^Planned: 2,000 new calls, about \$0\.\d+/);
    expect(parts.map(({ line, effect }) => [line, effect])).toEqual([
      [2, 'earns'],
      [1, 'harms'],
      [2, 'nothing'],
      [3, 'unused'],
      [undefined, 'nothing'],
    ]);
    expect([
      parts[0].changes.falseAccepts.difference,
      parts[1].changes.misses.difference,
      parts[2].tokens,
    ]).toEqual([40, -40, 20]);
    expect([calls, saved.calls]).toEqual([project.calls.length, 2000 - project.calls.length]);
    expect(saved.calls).toBe(2 * 9 * 40);
    expect(project.ledger('verdict')).toEqual([]);
  });

  test('a prompt with no list is refused before any call', async () => {
    const { run, calls } = await labelledProject(() => [1], { files: { 'a.md': LIST } });
    expect([await run('ablate', 'a'), calls]).toMatchObject([
      { code: 2, stderr: expect.stringContaining('no rules') },
      [],
    ]);
  });
});

test('no output depends on what was decided in the holdout', { timeout: 120_000 }, async () => {
  const set = makeSet(12, { standing: (serial) => (serial < 8 ? 'train' : 'holdout') });
  const commands = [
    ['explain', 'a', '--all'],
    ['explain', 'b', '--against', 'a', '--all'],
    ['explain', 'recorded', '--all'],
    ['explain', 'a', 'term 9', '--raw'],
    ['audit', '--all'],
    ['label', '--review'],
    ['history'],
    ['ablate', 'a', '--repeats', '2'],
  ];
  const outputs = await Promise.all(
    [
      [1, 2],
      [3, 4],
    ].map(async (inHoldout) => {
      const decide = ({ serial }) => (serial < 8 ? [1, 3] : inHoldout);
      const rows = set.cases.flatMap((found) =>
        found.candidates.map(({ id }, index) => `${found.query},${id},${decide(found).includes(index + 1)}`),
      );
      const project = await labelledProject(decide, {
        set,
        settings: { variants: { recorded: { decisions: 'recorded.csv' } } },
        files: { 'a.md': `a\n- A rule.\n${LIST}`, 'recorded.csv': ['query,id,label', ...rows].join('\n') },
      });
      await project.json('compare', 'a', 'b', '--repeats', '2');
      await project.json('holdout', 'gap', 'a');
      const heldCalls = () => project.calls.filter(({ serial }) => serial >= 8).length;
      const asked = heldCalls();
      let output = '';
      for (const command of commands.flatMap((args) => [args, [...args, '--json']])) {
        const asksQuestions = command[0] === 'label';
        const { code, stdout } = await (asksQuestions
          ? pipe(project, '', ...command)
          : project.run(...command));
        expect(code).toBe(command.includes('term 9') ? 2 : 0);
        // A refusal repeats the name that was typed.
        output += code === 0 ? stdout : stdout.replaceAll('term 9', '');
      }
      expect([asked > 0, heldCalls()]).toEqual([true, asked]);
      // Times differ between the two projects, and so do ids, which cover the server's port.
      const [{ id }] = project.ledger('verdict');
      return output
        .replaceAll(id, '')
        .replace(/"(latency": \{[^}]*|(at|fingerprint|gist)":.*)|\d{4}-\d\d-\d\d \d\d:\d\d/g, '');
    }),
  );
  expect(outputs[0]).toMatch(/product 7-3/);
  expect(outputs[0]).not.toMatch(/term (8|9|1[01])\b|p(roduct )?(8|9|1[01])-/);
  expect(outputs[1]).toBe(outputs[0]);
});
