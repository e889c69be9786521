import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { packedBin } from './packed.ts';
import { makeProject, makeSet } from './project.ts';

const packed = packedBin();

// Self-signed for 127.0.0.2, and valid from 2020 to 2120. Its key protects nothing.
const CERTIFICATE = fileURLToPath(new URL('tls/certificate.pem', import.meta.url));
const KEY = new URL('tls/key.pem', import.meta.url);

const REPLIES = {
  'POST /v1/chat/completions': {
    choices: [{ index: 0, message: { role: 'assistant', content: '{"accept":[1]}' }, finish_reason: 'stop' }],
  },
  'POST /decide': { accept: ['p0-1', 'p0-2', 'p0-3'] },
  'GET /search': [{ id: 7, name: 'whole milk' }],
  'GET /user': { login: 'me' },
  'GET /repos/shop/app/issues/1/comments': [],
  'POST /repos/shop/app/issues/1/comments': { html_url: 'the new comment' },
};

async function portOf(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return server.address().port;
}

/** A project whose HTTPS server only the proxy can reach: it is called 127.0.0.2, but listens on 127.0.0.1. */
async function behindProxy() {
  const tls = { cert: readFileSync(CERTIFICATE), key: readFileSync(KEY) };
  const received = [];
  const port = await portOf(
    createSecureServer(tls, ({ method, url, headers }, response) => {
      received.push(headers);
      response.end(JSON.stringify(REPLIES[`${method} ${url.split('?')[0]}`]));
    }),
  );
  const tunnels = new Set();
  const proxy = createServer().on('connect', ({ url, headers }, client) => {
    if (headers['proxy-authorization'] !== `Basic ${btoa('me:open sesame')}`) {
      return client.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    }
    tunnels.add(url);
    client.write('HTTP/1.1 200 Connection Established\r\n\r\n');
    pipeline(client, connect(port, '127.0.0.1'), client, () => {});
  });
  const proxyHost = `127.0.0.1:${await portOf(proxy)}`;

  const host = `127.0.0.2:${port}`;
  const model = { prompt: 'a.md', model: 'compatible:small', baseUrl: `https://${host}/v1` };
  const project = makeProject(
    {
      'mihenk.yaml': {
        variants: { model, own: { url: `https://${host}/decide` } },
        source: { url: `https://${host}/search?q={{query}}` },
      },
      'golden.json': makeSet(1),
      'a.md': '{{ query }} {% for c in candidates %}{{ c.n }}. {{ c.name }} {% endfor %}',
      'terms.txt': 'milk',
    },
    packed,
  );
  const env = {
    HTTPS_PROXY: `http://me:open%20sesame@${proxyHost}`,
    no_proxy: '',
    NO_PROXY: '',
    NODE_EXTRA_CA_CERTS: CERTIFICATE,
    GITHUB_API_URL: `https://${host}`,
    GITHUB_REPOSITORY: 'shop/app',
    GITHUB_TOKEN: 'token',
  };
  const run = (command, more) => project.start(command.split(' '), { ...env, ...more }).done;
  return { run, host, proxyHost, tunnels, received };
}

test.each([
  ['a model', 'run model --repeats 1', { falseAccepts: 0, misses: 1 }, 1],
  ['a url variant', 'run own --repeats 1', { falseAccepts: 1, misses: 0 }, 1],
  ['freeze', 'freeze terms.txt', { added: { cases: 1, candidates: 1 } }, 1],
  ['comment', 'comment a.md --pull-request 1', { action: 'created', url: 'the new comment' }, 3],
])('%s reaches an HTTPS server through a CONNECT proxy', async (_, command, expected, requests) => {
  const { run, host, tunnels, received } = await behindProxy();
  const { code, stdout, stderr } = await run(`${command} --json`);
  expect(code, stderr).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject(expected);
  expect([...tunnels]).toEqual([host]);
  expect(received.map((headers) => [headers['user-agent'], headers['proxy-authorization']])).toEqual(
    Array(requests).fill(['mihenk', undefined]),
  );
});

test('a proxy that wants a password, and an unknown certificate behind it, each name their remedy', async () => {
  const { run, proxyHost, received } = await behindProxy();
  expect(await run('run model', { HTTPS_PROXY: proxyHost })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('The proxy wants a name and password'),
  });
  expect(await run('run model', { NODE_EXTRA_CA_CERTS: undefined })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('set NODE_EXTRA_CA_CERTS'),
  });
  expect(received).toEqual([]);
});

test.each([
  ['bedrock:us.amazon.nova-micro-v1:0', 'npm install @ai-sdk/amazon-bedrock@4'],
  ['vertex:gemini-2.5-flash', 'npm install google-auth-library@10'],
])('%s names the package that it lacks', async (model, remedy) => {
  const a = { model, prompt: 'a.md', baseUrl: 'http://127.0.0.1:1', region: 'us-east-1', project: 'shop' };
  const files = { 'mihenk.yaml': { variants: { a } }, 'golden.json': makeSet(1), 'a.md': '{{ query }}' };
  expect(await makeProject(files, packed).run('run', 'a')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(remedy),
  });
});
