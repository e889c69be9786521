const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** How long a server asks to wait, from its headers or, for Gemini, its body. */
export function retryAfterMs(
  headers: Record<string, string>,
  body: string,
  now = Date.now(),
): number | undefined {
  const serverNow = Date.parse(headers.date ?? '') || now;
  const wait = (value: string | undefined, unit = 1000) => parseWait(String(value ?? ''), unit, serverNow);
  const asked =
    wait(headers['retry-after-ms'], 1) ??
    wait(headers['retry-after']) ??
    wait(/"retryDelay"\s*:\s*"([\d.]+s)"/.exec(body)?.[1]);
  if (asked !== undefined) return asked;

  // Otherwise wait for whichever of OpenAI's or Anthropic's limits is used up.
  const resets = Object.keys(headers)
    .filter((name) => /ratelimit-.*remaining/.test(name) && headers[name] === '0')
    .flatMap((name) => wait(headers[name.replace('remaining', 'reset')]) ?? []);
  return resets.length > 0 ? Math.max(...resets) : undefined;
}

/** A number of units, a Unix time, a duration such as 6m0s, or a date. */
function parseWait(text: string, unitMs: number, now: number): number | undefined {
  const until = (time: number) => Math.max(0, time - now);
  if (/^\d+(\.\d+)?$/.test(text)) {
    const number = Number(text);
    if (number < 1e9) return Math.ceil(number * unitMs);
    return until(number < 1e12 ? number * 1000 : number);
  }
  if (/^(\d+(\.\d+)?(ms|s|m|h))+$/.test(text)) {
    const parts = [...text.matchAll(/([\d.]+)(ms|s|m|h)/g)];
    return Math.ceil(parts.reduce((sum, [, n, unit = '']) => sum + Number(n) * (UNIT_MS[unit] ?? 0), 0));
  }
  const time = /\d\d:\d\d/.test(text) ? Date.parse(text) : Number.NaN;
  return Number.isNaN(time) ? undefined : until(time);
}
