import { hash } from 'node:crypto';

/** A 132-bit name for a JSON value. Stored data is found by these, so the recipe never changes. */
export function digest(value: unknown): string {
  return hash('sha256', JSON.stringify(value), 'base64url').slice(0, 22);
}

/** A digest that is short enough to type, and that no shell takes for a flag. */
export function shortDigest(value: unknown, length = 10): string {
  return digest(value).replace(/[-_]/g, '').slice(0, length);
}
