import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

const INSTALLED = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

const UNWANTED_FEATURES = [
  // For each profile Chromium would load its address bar's menus, which cost more than most pages under test.
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxFullPopup',
  'PreloadTopChromeWebUI',
  'SpareRendererForSitePerProcess',
  // This list replaces Playwright's, so the rest are those that it turns off.
  'AimEnabled',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
  'SkipListAccountsWithoutGaiaCookies',
  'SuppressFullscreenFromUnfocusedView',
  'TcpPortRandomizationWin',
  'ThirdPartyStoragePartitioning',
];

/** The Chromium or Chrome that is installed here, without a window. */
export function launchChromium(): Promise<Browser> {
  const { CHROMIUM, PATH = '' } = process.env;
  const onPath = NAMES.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name)));
  const places = CHROMIUM ? [CHROMIUM] : [...onPath, ...INSTALLED, chromium.executablePath()];
  const executablePath = places.find((path) => existsSync(path));
  if (executablePath)
    return chromium.launch({ executablePath, args: [`--disable-features=${UNWANTED_FEATURES.join()}`] });
  throw new Error(
    `The browser tests need Chromium or Chrome, and there is none ${CHROMIUM ? `at ${CHROMIUM}` : 'here'}. ` +
      'Get it with `sudo apt-get install chromium` or `npx playwright-core install chromium`, ' +
      'or set CHROMIUM to the path of one.',
  );
}
