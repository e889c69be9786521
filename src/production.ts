// What production needs of mihenk. It loads no store, and reads no set unless the guard is called.
export { InputError } from './errors.ts';
export { assertNoHoldoutLeak } from './production/holdout-leak.ts';
export { UnusableReplyError } from './production/serve-variant.ts';
export {
  createMatcher,
  type Matcher,
  type MatcherOptions,
  type Product,
} from './search/production/matcher.ts';
export { policyFor } from './search/production/policy-for.ts';
