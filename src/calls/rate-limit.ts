export interface RateLimit {
  requestsPerMinute?: number;
  tokensPerMinute?: number;
}

/** Spaces calls evenly, since providers enforce a limit a minute over much shorter spans. */
export interface RateLimiter {
  /** Milliseconds until the next call may start; zero or less when it may. */
  wait(now: number): number;
  /** Counts a call that starts now. */
  start(tokens: number, now: number): void;
  /** Corrects the guess, once the reply has told the tokens really used. */
  correct(extraTokens: number): void;
}

export function createRateLimiter({ requestsPerMinute, tokensPerMinute }: RateLimit): RateLimiter {
  const perRequest = requestsPerMinute ? 60_000 / requestsPerMinute : 0;
  const perToken = tokensPerMinute ? 60_000 / tokensPerMinute : 0;
  let requestsFree = 0;
  let tokensFree = 0;
  return {
    wait: (now) => Math.max(requestsFree, tokensFree) - now,
    start(tokens, now) {
      requestsFree = Math.max(requestsFree, now) + perRequest;
      tokensFree = Math.max(tokensFree, now) + tokens * perToken;
    },
    correct(extraTokens) {
      tokensFree += extraTokens * perToken;
    },
  };
}

/** The keys of `limits` that apply to a model or system: its own name, and its provider's. */
export function limitNames(name: string): string[] {
  const [provider = name] = name.split(':');
  return provider === name ? [name] : [name, provider];
}
