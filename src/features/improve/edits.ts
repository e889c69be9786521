import type { Example } from '../../sources/variant/examples.ts';
import type { VariantFiles } from '../../sources/variant/files.ts';
import { instructionsOf, withRules } from '../../sources/variant/rules.ts';
import { FIELD_PREFIX } from '../../tables/fields.ts';
import type { TextFile } from '../../text/liquid.ts';
import { clip } from '../../text/phrases.ts';

/** One small change to a variant. */
export type PromptEdit = { name: string } & (
  | { kind: 'add-rule'; rules: string[] }
  | { kind: 'drop-rule'; rule: string }
  | { kind: 'add-examples'; examples: Example[] }
);

/** A template may grow by half, or by this many characters if that is more. */
const LEAST_ROOM = 800;
/** Characters of examples, which is about 4,000 tokens. */
export const EXAMPLE_ROOM = 14_000;

/** The template that edits go into: the one that says more. */
export function templateOf({ prompt, system, settings }: VariantFiles): 'prompt' | 'system' {
  return system && (!settings.prompt || system.text.length > (prompt?.text.length ?? 0))
    ? 'system'
    : 'prompt';
}

export function examplesText(examples: Example[]): string {
  return examples
    .map(({ query, fields = {}, candidates, reply }) => {
      const named = Object.entries(fields).map(([name, value]) => [`${FIELD_PREFIX}${name}`, value]);
      return `${JSON.stringify({ input: query, ...Object.fromEntries(named), candidates, reply })}\n`;
    })
    .join('');
}

/** The files with these edits made, or undefined if they would grow past the cap. `own` are the examples that they have. */
export function edited(files: VariantFiles, edits: PromptEdit[], own: Example[]): VariantFiles | undefined {
  const which = templateOf(files);
  const template = files[which] as TextFile;
  let { text } = template;
  let { examples } = files;
  for (const edit of edits) {
    if (edit.kind === 'add-rule') text = withRules(text, edit.rules);
    else if (edit.kind === 'drop-rule')
      text = instructionsOf(text).find((rule) => rule.text === edit.rule)?.without ?? text;
    else examples = { file: 'examples.jsonl', text: examplesText([...own, ...edit.examples]) };
  }
  const fits =
    text.length - template.text.length <= Math.max(LEAST_ROOM, template.text.length / 2) &&
    (examples === files.examples || (examples?.text.length ?? 0) <= EXAMPLE_ROOM);
  return fits && text.trim() !== '' ? { ...files, [which]: { ...template, text }, examples } : undefined;
}

export function dropsFrom(files: VariantFiles): PromptEdit[] {
  return instructionsOf(files[templateOf(files)]?.text ?? '').map(({ text }) => ({
    kind: 'drop-rule',
    name: `Drop a rule: ${clip(text, 110)}`,
    rule: text,
  }));
}

export function addRule(text: string): PromptEdit {
  return { kind: 'add-rule', name: `Add a rule: ${clip(text, 110)}`, rules: [text] };
}
