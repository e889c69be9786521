import { createCipheriv, createHash } from 'node:crypto';
import type { Random } from '../../src/stats/random.ts';

const ZEROS = Buffer.alloc(16_384);

/**
 * Seeded draws from a cipher's key stream. The product's small generator is good enough to shuffle with,
 * but its patterns bias rates as low as those measured here.
 */
export function draws(seed: string): Random {
  const cipher = createCipheriv('aes-256-ctr', createHash('sha256').update(seed).digest(), Buffer.alloc(16));
  let block = Buffer.alloc(0);
  let at = 0;
  return () => {
    if (at === block.length) [block, at] = [cipher.update(ZEROS), 0];
    at += 4;
    return block.readUInt32LE(at - 4) / 2 ** 32;
  };
}
