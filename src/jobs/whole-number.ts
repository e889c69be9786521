import { InputError } from '../errors.ts';
import { grouped } from '../text/phrases.ts';

/** Checks a count that a flag or a program gave. */
export function wholeNumber(name: string, value: number, most: number): number {
  if (Number.isInteger(value) && value >= 1 && value <= most) return value;
  throw new InputError(`The ${name} must be a whole number from 1 to ${grouped(most)}, not ${value}.`);
}
