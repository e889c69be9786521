import type { Block, Tone } from '../document.ts';

/** A line for each sentence that applies. */
export function sentences(texts: (string | false)[], tone?: Tone): Block[] {
  return texts.flatMap((text) => (text ? { type: 'text', text, tone } : []));
}
