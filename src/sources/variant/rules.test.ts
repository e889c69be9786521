import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rulesOf } from './rules.ts';
import { compileTemplate } from './template.ts';

const texts = (template) => rulesOf(template).map(({ text }) => text);

test('an item runs over its wrapped lines and indented paragraphs, and no further', () => {
  const template = 'Rules:\n- One,\n  two.\n\n  Three.\n* Four and\nfive\n1) Six\nAnswer in JSON.\n';
  expect(rulesOf(template).map(({ line, text }) => [line, text])).toEqual([
    [2, 'One, two. Three.'],
    [6, 'Four and five'],
    [8, 'Six'],
  ]);
  expect(rulesOf(template)[0].without).toBe('Rules:\n* Four and\nfive\n1) Six\nAnswer in JSON.\n');
});

test('a nested item is a rule of its own, and goes with its parent', () => {
  expect(rulesOf('- a\n  - b\n- c').map(({ without }) => without)).toEqual([
    '- c',
    '- a\n- c',
    '- a\n  - b\n',
  ]);
});

test('loops, comments, code fences, rulers and bold text hold no rule', () => {
  const template = [
    '{%- for c in candidates %}\n- {{ c.name }}\n{% for x in c.tags %}- {{ x }}{% endfor %}\n- {{ c.id }}\n{% endfor %}',
    '{% comment %}\n- old\n{% endcomment %}',
    '```yaml\n- 1\n```',
    '---\n**Bold**\n-5 degrees\n- real',
  ].join('\n');
  expect(texts(template)).toEqual(['real']);
});

test('whichever item is left out, the template still renders, and only that item is gone', () => {
  const shapes = [
    (word) => `- ${word}\n`,
    (word) => `{% if query %}- ${word}\n{% endif %}`,
    (word) => `{% if query %}\n- ${word} 🥛{% endif %}\n`,
    (word) => `- ${word} {% if query %}and\n  more{% endif %}.\n`,
    (word) => `12. ${word} {{ query }}\n\n`,
  ];
  const input = { query: 'q', candidates: [], policy: null };
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...shapes), { maxLength: 6 }), (chosen) => {
      const words = chosen.map((_, index) => `rule${index}`);
      const left = rulesOf(chosen.map((shape, index) => shape(words[index])).join('')).map(
        ({ without }) => compileTemplate({ file: 'p.md', text: without }, [])(input).match(/rule\d/g) ?? [],
      );
      expect(left).toEqual(words.map((word) => words.filter((other) => other !== word)));
    }),
    { seed: 1 },
  );
});
