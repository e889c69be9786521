// Times the workbench in Chromium: npx jiti bench/workbench.ts [cases] [folder to keep the project in]
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Page } from 'playwright-core';
import { formatGolden, readGolden } from '../src/golden/file.ts';
import type { SelectCase } from '../src/golden/schema.ts';
import { quantile } from '../src/stats/descriptive.ts';
import { launchChromium } from '../test/browser/chromium.ts';

const BIN = fileURLToPath(new URL('../dist/mihenk.js', import.meta.url));
const [size = '5000', kept] = process.argv.slice(2);
const dir = kept ?? mkdtempSync(join(tmpdir(), 'mihenk-bench-'));
const mihenk = (...args: string[]) =>
  execFileSync(process.execPath, [BIN, '-C', dir, ...args], { stdio: 'ignore' });

/** The grocery example's cases, repeated under new ids, with one comparison of 5 repeats. */
function makeProject(): void {
  mkdirSync(dir, { recursive: true });
  mihenk('init', dir, '--example', 'grocery');
  const set = readGolden(join(dir, 'golden.json'));
  const train = set.cases.filter(
    (found) =>
      found.standing === 'train' && found.kind === 'select' && found.candidates.some(({ label }) => label),
  );
  const cases = Array.from({ length: Number(size) }, (_, serial) => {
    const found = train[serial % train.length] as SelectCase;
    return { ...found, serial, id: `${found.query} ${serial}` };
  });
  writeFileSync(join(dir, 'golden.json'), formatGolden({ ...set, cases, nextSerial: cases.length }));
  mihenk('compare', 'baseline', 'multipack', '--repeats', '5');
}

async function timed(name: string, work: () => Promise<unknown>): Promise<void> {
  const start = performance.now();
  await work();
  console.log(`${name}: ${Math.round(performance.now() - start)} ms`);
}

function report(name: string, times: number[]): void {
  const [median, high] = [0.5, 0.95].map((share) => quantile(times, share)?.toFixed(1));
  console.log(`${name}: median ${median} ms, 95th percentile ${high} ms`);
}

/** The time between frames while the list scrolls at 3,600 pixels a second. */
const SCROLL = `(async () => {
  const times = [];
  for (let frame = 0, last = performance.now(); frame < 300; frame++) {
    scrollBy(0, 60);
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times.slice(1);
})()`;

/** From each Enter to the frame after the next term is in the page. */
const WATCH_ENTER = `window.waits = [];
addEventListener('keydown', async ({ key, timeStamp }) => {
  if (key !== 'Enter') return;
  const before = document.querySelector('.term');
  while ([before, null].includes(document.querySelector('.term'))) await new Promise(requestAnimationFrame);
  waits.push(performance.now() - timeStamp);
}, true)`;

async function label(page: Page): Promise<void> {
  await page.evaluate(WATCH_ENTER);
  for (let term = 0; term < 20; term++) {
    await page.keyboard.press('a');
    await page.keyboard.press('Enter');
    await page.waitForFunction(`waits.length > ${term}`);
    await page.waitForTimeout(1000);
  }
  report('Enter to the next term, at a term a second', await page.evaluate('waits'));
  await timed('then until all 20 are on disk', () => page.getByText('Saved', { exact: true }).waitFor());
}

if (!existsSync(join(dir, 'ledger.jsonl'))) makeProject();
const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1360, height: 860 } });
page.setDefaultTimeout(120_000);
const started = performance.now();
const server = spawn(process.execPath, [BIN, '-C', dir, 'view', '--json']);
try {
  const { url } = JSON.parse(String(await once(server.stdout, 'data')));
  const firstCase = () => page.locator('a.case-row').first();
  await page.goto(url);
  await firstCase().waitFor();
  console.log(`${size} cases × 5 repeats, load average ${loadavg()[0]?.toFixed(1)}`);
  console.log(`from starting the command to the verdict: ${Math.round(performance.now() - started)} ms`);
  await timed('loading the page again', () => page.reload().then(() => firstCase().waitFor()));
  await timed('opening a case', () =>
    firstCase()
      .click()
      .then(() => page.locator('.items').waitFor()),
  );
  await page.keyboard.press('Escape');
  report('a frame while scrolling', await page.evaluate(SCROLL));
  const open = (view: string, shown: string) =>
    timed(`opening ${view}`, () =>
      page.goto(`${url}#/${view}`).then(() => page.locator(shown).first().waitFor()),
    );
  await open('history', '.history');
  await open('audit', '.findings');
  await page.locator('.live-verdict a').waitFor();
  await open('label', '.terms');
  await page.getByText('Look through them').click();
  await page.locator('.term').waitFor();
  await label(page);
  await open('verdict', 'a.case-row');
} finally {
  server.kill();
  await browser.close();
  if (!kept) rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
}
