import axe from 'axe-core';

import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchChromium } from './chromium.ts';

export const HOSTILE = ['<img src=x onerror=alert(1)>', '</script><script>alert(2)</script><!--'];

/** One browser for a test file. Gives a function that opens an address in a fresh profile, or as a tab of `context`. */
export function useBrowser() {
  let browser = null;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  /** The test fails on any console error, dialog, or request that leaves the address's own folder. */
  return async (url, { allowed = /$^/, context = null, ...options } = {}) => {
    const page = await (context ?? (await browser.newContext(options))).newPage();
    const problems = [];

    const home = url.startsWith('file:') ? url : new URL('.', url).href;
    page.on(
      'console',
      (message) => ['error', 'warning'].includes(message.type()) && problems.push(message.text()),
    );
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('dialog', (dialog) => {
      problems.push(`dialog: ${dialog.type()}`);
      dialog.accept();
    });
    page.on('request', (request) => request.url().startsWith(home) || problems.push(request.url()));
    onTestFinished(async () => {
      await page.context().close();
      expect(problems.filter((text) => !allowed.test(text))).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

/** Waits for a value to settle, and then gives its matchers. */
export const soon = (read) => expect.poll(read, { timeout: 30_000 });

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Serious or critical axe findings, and sideways scrolling, in light and dark and at a phone's width. */
export async function accessibilityProblems(page) {
  await page.evaluate(axe.source);
  const size = page.viewportSize();
  const problems = [];
  for (const [colorScheme, viewport] of [
    ['dark', { width: 375, height: 800 }],
    ['light', size],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    const { violations } = await page.evaluate('axe.run({ resultTypes: ["violations"], preload: false })');
    for (const { id, impact, nodes } of violations) {
      if (['serious', 'critical'].includes(impact)) problems.push(`${colorScheme} ${id}: ${nodes[0].html}`);
    }
    const overflow = await page.evaluate('document.documentElement.scrollWidth > innerWidth');
    if (overflow) problems.push(`scrolls sideways at ${viewport.width}`);
  }
  return problems;
}
