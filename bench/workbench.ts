// Times the workbench in Chromium: npx jiti bench/workbench.ts [cases] [folder to keep the project in]
import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { isSelect, type SelectCase } from '../src/search/case.ts';
import { formatGolden, readGolden } from '../src/set/file.ts';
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
    (testCase) =>
      testCase.standing === 'train' && isSelect(testCase) && testCase.candidates.some(({ label }) => label),
  );
  const cases = Array.from({ length: Number(size) }, (_, serial) => {
    const testCase = train[serial % train.length] as SelectCase;
    return { ...testCase, serial, id: `${testCase.query} ${serial}` };
  });
  writeFileSync(join(dir, 'golden.json'), formatGolden({ ...set, cases, nextSerial: cases.length }));
  mihenk('compare', 'baseline', 'multipack', '--repeats', '5');
}

function report(name: string, times: number[]): void {
  const [median, high] = [0.5, 0.95].map((share) => quantile(times, share)?.toFixed(1));
  console.log(`${name}: median ${median} ms, 95th percentile ${high} ms`);
}

const FRAMES = 300;

/** The time between frames while the list scrolls at 3,600 pixels a second. */
const SCROLL = `(async () => {
  const times = [];
  for (let frame = 0, last = performance.now(); frame < ${FRAMES}; frame++) {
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

/** Lets the server be asked for its CPU time, which a busy machine distorts less than the clock. */
const TELL_CPU =
  'data:text/javascript,process.on("message",()=>process.send(process.cpuUsage())).channel.unref()';

if (!existsSync(join(dir, 'ledger.jsonl'))) makeProject();
const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1360, height: 860 } });
page.setDefaultTimeout(120_000);
const devtools = await page.context().newCDPSession(page);
await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });

console.log(`${size} cases × 5 repeats, load average ${loadavg()[0]?.toFixed(1)}`);
let last = { clock: performance.now(), server: 0 };
const server = fork(BIN, ['-C', dir, 'view', '--json'], { execArgv: ['--import', TELL_CPU], silent: true });

/** Prints the time since the last lap. */
async function lap(name: string): Promise<void> {
  const clock = Math.round(performance.now() - last.clock);
  server.send('cpu');
  const [{ user, system }] = await once(server, 'message');
  const cpu = (user + system) / 1000;
  console.log(`${name}: ${clock} ms; server CPU ${Math.round(cpu - last.server)} ms`);
  last = { clock: performance.now(), server: cpu };
}

async function pageCpu(): Promise<number> {
  const { metrics } = await devtools.send('Performance.getMetrics');
  return 1000 * (metrics.find(({ name }) => name === 'TaskDuration')?.value ?? Number.NaN);
}

try {
  const { url } = JSON.parse(String(await once(server.stdout as Readable, 'data')));
  const shown = (selector: string) => page.locator(selector).first().waitFor();
  const open = async (view: string, selector: string, name = `opening ${view}`) => {
    await page.goto(`${url}#/${view}`);
    await shown(selector);
    await lap(name);
  };
  await open('verdict', 'a.case-row', 'from starting the command to the verdict');
  console.log(`  page CPU ${Math.round(await pageCpu())} ms`);
  await page.reload();
  await open('verdict', 'a.case-row', 'loading the page again');
  await page.locator('a.case-row').first().click();
  await shown('.items');
  await lap('opening a case');
  await page.keyboard.press('Escape');

  const before = await pageCpu();
  report('a frame while scrolling', await page.evaluate(SCROLL));
  console.log(`  page CPU ${(((await pageCpu()) - before) / FRAMES).toFixed(1)} ms a frame`);
  last.clock = performance.now();
  await open('history', '.history');
  await open('audit', '.live-verdict a');
  await open('label', '.terms');

  await page.getByText('Look through them').click();
  await shown('.term');
  await page.evaluate(WATCH_ENTER);
  for (let term = 0; term < 20; term++) {
    await page.waitForTimeout(1000);
    await page.keyboard.press('a');
    await page.keyboard.press('Enter');
    await page.evaluate(
      `(async () => { while (waits.length <= ${term}) await new Promise(requestAnimationFrame); })()`,
    );
  }
  last.clock = performance.now();
  await page.getByText('Saved', { exact: true }).waitFor();
  report('Enter to the next term, at 20 terms a second apart', await page.evaluate('waits'));
  await lap('from the last Enter until all are on disk (CPU for all 20)');
  await open('verdict', 'a.case-row', 'the verdict under the new labels');
} finally {
  server.kill();
  await browser.close();
  if (!kept) rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
}
