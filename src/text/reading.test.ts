import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sameJson } from '../tasks/answer/json-values.ts';
import { holdsText, sameText } from './fold.ts';
import { lastNumberIn } from './last-number.ts';
import { jsonIn } from './reply-text.ts';

const words = fc.stringMatching(/^[a-zçğıöşü ]{0,30}$/);
const record = fc
  .dictionary(fc.stringMatching(/^[a-z]{1,5}$/), fc.jsonValue({ maxDepth: 2 }), { minKeys: 1 })
  .map((value) => JSON.parse(JSON.stringify(value)));

test('a text is the same in Turkish capitals, and is found among others', () => {
  fc.assert(
    fc.property(words, words, (text, other) => {
      expect(sameText(text, text.toLocaleUpperCase('tr'))).toBe(true);
      expect(holdsText(`${other} ${text.toUpperCase()}`, text)).toBe(true);
      expect(sameText(`${text}ı`, `${text}i`)).toBe(false);
    }),
  );
});

test('the last number is read however it is grouped', () => {
  fc.assert(
    fc.property(fc.integer(), fc.nat(), (cents, earlier) => {
      const written = (locale) => (cents / 100).toLocaleString(locale, { minimumFractionDigits: 2 });
      for (const locale of ['en', 'tr'])
        expect(Number(lastNumberIn(`Not ${earlier}, but ${written(locale)}.`))).toBe(cents / 100);
    }),
  );
});

test('the last object counts, whatever draft stands before it, and its keys may come in any order', () => {
  fc.assert(
    fc.property(record, record, (draft, final) => {
      const turned = Object.fromEntries(Object.entries(final).reverse());
      const read = jsonIn(
        `Perhaps ${JSON.stringify(draft)}. Final answer: ${JSON.stringify(turned, null, 1)} Done.`,
      );
      expect(read).toEqual(final);
      expect(sameJson(read, final)).toBe(true);
    }),
  );
});
