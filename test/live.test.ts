import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { makeProject } from './project.ts';

// The whole command against any OpenAI-compatible server with structured output. See docs/measurements.md.
const { MIHENK_LIVE_URL: url, MIHENK_LIVE_MODEL: model, MIHENK_LIVE_KEY: key } = process.env;

const PRODUCTS = ['Whole milk', 'Milk chocolate', 'Green tea', 'Tea towel', 'Brown rice', 'Rice cooker'];
const WANTED = { milk: 1, tea: 3, rice: 5 };
const REPEATS = 2;
const SLOW = 900_000;

const PROMPT = `{% for c in candidates %}{{ c.n }}. {{ c.name }}
{% endfor %}A shopper searched for "{{ query }}". QUESTION Reply as JSON: {"accept": [numbers]}`;

async function liveProject(baseUrl) {
  const rows = Object.entries(WANTED).flatMap(([query, wanted]) =>
    PRODUCTS.map((name, index) => `${query},p${index},${name},${index + 1 === wanted ? 'yes' : 'no'}`),
  );
  const baseline = { model: `compatible:${model}`, baseUrl, prompt: 'loose.md', maxTokens: 40 };
  const project = makeProject({
    'labels.csv': ['query,id,name,label', ...rows].join('\n'),
    'loose.md': PROMPT.replace('QUESTION', 'Which products match?'),
    'strict.md': PROMPT.replace('QUESTION', 'Which one product is exactly that?'),
    'mihenk.yaml': {
      concurrency: 1,
      variants: {
        baseline: { ...baseline, ...(key && { keyVariable: 'MIHENK_LIVE_KEY' }) },
        strict: { extends: 'baseline', prompt: 'strict.md' },
      },
    },
  });
  await project.json('import', 'labels.csv');
  return project;
}

/** Passes calls on and keeps what the server said, so that it can be counted without mihenk's own reading. */
async function startRelay() {
  const exchanges = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const answer = await fetch(url.replace(/\/$/, '') + request.url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
      body,
    });
    const reply = await answer.text();
    if (answer.ok) {
      exchanges.push({ prompt: JSON.parse(body).messages.at(-1).content, ...JSON.parse(reply).choices[0] });
    }
    response.writeHead(answer.status, { 'content-type': 'application/json' }).end(reply);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  return { exchanges, baseUrl: `http://127.0.0.1:${server.address().port}` };
}

function recount(exchanges) {
  const counts = { falseAccepts: 0, misses: 0, unusable: { truncated: 0, invalid: 0 } };
  for (const { prompt, finish_reason, message } of exchanges) {
    const wanted = WANTED[prompt.match(/searched for "(\w+)"/)[1]];
    const accepted =
      finish_reason === 'length' ? undefined : [...new Set(JSON.parse(message.content).accept)];
    const usable = accepted?.every((n) => n >= 1 && n <= PRODUCTS.length);
    if (!usable) counts.unusable[accepted ? 'invalid' : 'truncated']++;
    counts.falseAccepts +=
      (usable ? accepted.filter((n) => n !== wanted).length : PRODUCTS.length - 1) / REPEATS;
    counts.misses += (usable && accepted.includes(wanted) ? 0 : 1) / REPEATS;
  }
  return counts;
}

describe.skipIf(!url || !model)('a real model', { timeout: SLOW }, () => {
  test('a comparison counts what the server said, and is free the second time', async () => {
    const { exchanges, baseUrl } = await startRelay();
    const project = await liveProject(baseUrl);
    const compare = () => project.json('compare', 'baseline', 'strict', '--repeats', String(REPEATS));

    const first = await compare();
    const repliesTo = (question) => exchanges.filter(({ prompt }) => prompt.includes(question));
    expect(first.calls).toBe(12);
    expect(first.baseline).toMatchObject(recount(repliesTo('Which products')));
    expect(first.candidate).toMatchObject(recount(repliesTo('Which one')));

    expect(await compare()).toMatchObject({ calls: 0, verdict: first.verdict });
    expect(exchanges).toHaveLength(12);
  });

  test('a sweep finds every reply cut at a limit too low for any answer', async () => {
    const project = await liveProject(url);
    const { rows } = await project.json('sweep', 'baseline', '--max-tokens', '2,40', '--repeats', '1');
    expect(rows[0]).toMatchObject({ truncatedRate: 1, accuracy: [0], outputTokens: [2] });
    expect(rows[1].outputTokens[0]).toBeGreaterThan(2);
  });
});
