/** The key for what a function returned, which its scorers get in place of its text. Being a symbol, it is never stored. */
export const RETURNED = Symbol('returned');

export interface Returned {
  [RETURNED]?: { value: unknown };
}
