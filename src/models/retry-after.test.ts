import { expect, test } from 'vitest';
import { retryAfterMs } from './retry-after.ts';

const NOW = Date.UTC(2027, 0, 2, 12);

test.each([
  [{ 'retry-after': '2' }, 2000],
  [{ 'retry-after': '0.5' }, 500],
  [{ 'retry-after': '86400' }, 86_400_000],
  [{ 'retry-after': '2', 'retry-after-ms': '1500' }, 1500],
  [{ 'retry-after': 'Sat, 02 Jan 2027 12:00:30 GMT' }, 30_000],
  [{ 'retry-after': 'Sat, 02 Jan 2027 09:00:05 GMT', date: 'Sat, 02 Jan 2027 09:00:00 GMT' }, 5000],
  [{ 'retry-after': 'Fri, 01 Jan 2027 12:00:00 GMT' }, 0],
  [{ 'retry-after': '-1' }, undefined],
  [{ 'retry-after': 'soon' }, undefined],
  [{ 'x-ratelimit-remaining-tokens': '0', 'x-ratelimit-reset-tokens': '6m1.5s' }, 361_500],
  [{ 'x-ratelimit-remaining-tokens': '9', 'x-ratelimit-reset-tokens': '6m0s' }, undefined],
  [
    {
      'anthropic-ratelimit-requests-remaining': '0',
      'anthropic-ratelimit-requests-reset': '2027-01-02T12:00:09Z',
    },
    9000,
  ],
  [{ 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(NOW + 4000) }, 4000],
])('%j', (headers, expected) => {
  expect(retryAfterMs(headers, '', NOW)).toBe(expected);
});
