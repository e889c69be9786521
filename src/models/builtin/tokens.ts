import type { ModelRequest } from '../model.ts';

/** To the built-in models, a token is a run of anything but white space. */
export function tokensOf(text: string): string[] {
  return text.match(/\S+/g) ?? [];
}

export function inputLength({ system = '', prompt }: ModelRequest): number {
  return tokensOf(system).length + tokensOf(prompt).length;
}
