import { InvalidArgumentError } from 'commander';

/** Collects a NAME=VALUE flag that may be given several times. */
export function pairFlag(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (!name || !value) throw new InvalidArgumentError('It must have the form NAME=VALUE.');
  return { ...earlier, [name.trim()]: value.trim() };
}
