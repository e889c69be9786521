// What production needs of mihenk. It loads no store, and reads no set unless the guard is called.
export { InputError } from './errors.ts';
export {
  createMatcher,
  type Matcher,
  type MatcherOptions,
  type Product,
  UnusableReplyError,
} from './production/matcher.ts';
export { assertNoHoldoutLeak, policyFor } from './production/policies.ts';
