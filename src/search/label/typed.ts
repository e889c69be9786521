import { InputError } from '../../errors.ts';
import type { Edit } from './edit.ts';
import type { Question } from './question.ts';

/** What a person may type at a question. */
export type Typed =
  | { type: 'edit'; edits: Edit[]; reason?: string }
  /** Without letters: the products that are in no group. */
  | { type: 'open'; letters: string[] }
  | { type: 'undo' | 'quit' | 'help' };

const SHORT: Record<string, string> = { S: 'SKIP', U: 'UNDO', Q: 'QUIT', '?': 'HELP', Y: 'ALL', N: 'NONE' };
const SAME: Record<string, string> = { YES: 'ALL', NO: 'NONE', NEXT: 'SKIP', EXIT: 'QUIT' };

/** Reads a line such as `A C`, `none # only bulk packs` or `move 12 B`. */
export function parseTyped(line: string, question: Pick<Question, 'groups' | 'ungrouped'>): Typed {
  const [said = '', ...comment] = line.split('#');
  const words = said.split(/[\s,;+&]+/).filter((word) => word && !/^(and|to)$/i.test(word));
  const letters = question.groups.map(({ letter }) => letter);
  const [first = '', ...rest] = words;
  const verb = letters.includes(upper(first))
    ? ''
    : (SHORT[upper(first)] ?? SAME[upper(first)] ?? upper(first));
  const edit = (...edits: Edit[]): Typed => ({ type: 'edit', edits, reason: comment.join('#').trim() });
  const lettersIn = (list: string[]) => list.flatMap((word) => lettersOf(word, letters));
  const isNumber = (word: string) => /^\d+$/.test(word);
  const idOf = (word: string) => {
    const members = [...question.groups.flatMap((group) => group.members), ...question.ungrouped];
    const member = members.find(({ n }) => n === Number(word));
    if (member) return member.id;
    throw new InputError(`"${word}" is not a product's number. They run from 1 to ${members.length}.`);
  };

  if (verb === 'OPEN') return { type: 'open', letters: lettersIn(rest) };
  if (rest.length === 0) {
    if (verb === 'UNDO') return { type: 'undo' };
    if (verb === 'QUIT') return { type: 'quit' };
    if (verb === 'HELP') return { type: 'help' };
    if (verb === 'SKIP') return edit({ type: 'skip' });
    if (verb === 'KEEP') return edit({ type: 'keep' });
    if (verb === 'ALL' || verb === 'NONE') {
      return edit({ type: 'answer', accept: verb === 'ALL' ? 'all' : 'none' });
    }
  }
  if (verb === 'ACCEPT' || verb === 'REJECT') {
    if (rest.length === 0)
      throw new InputError(`Name a product or a group, as in "${first} 12" or "${first} B".`);
    const label = verb === 'ACCEPT' ? 'accept' : 'reject';
    return edit(
      ...rest.map(
        (word): Edit =>
          isNumber(word)
            ? { type: 'overrule', id: idOf(word), label }
            : { type: 'decide', letters: lettersOf(word, letters), label },
      ),
    );
  }
  if (verb === 'RESET' && rest.length > 0) {
    return edit(...rest.map((word): Edit => ({ type: 'overrule', id: idOf(word), label: null })));
  }
  if (verb === 'MOVE') {
    const target = rest.at(-1) ?? '';
    const [to = null, ...more] =
      isNumber(target) || /^(out)?$/i.test(target) ? [] : lettersOf(target, letters);
    if (rest.length < 2 || isNumber(target) || more.length > 0) {
      throw new InputError('Name the product and its new group, as in "move 12 B" or "move 12 out".');
    }
    return edit(...rest.slice(0, -1).map((word): Edit => ({ type: 'move', id: idOf(word), to })));
  }
  if (words.length === 0) throw new InputError('The answer is empty. Give letters, all, none or skip.');
  return edit({ type: 'answer', accept: lettersIn(words) });
}

function upper(word: string): string {
  return word.toUpperCase().replaceAll('İ', 'I');
}

function lettersOf(word: string, letters: string[]): string[] {
  if (letters.includes(upper(word))) return [upper(word)];
  const [from = -1, to = -1, ...more] = upper(word)
    .split('-')
    .map((end) => letters.indexOf(end));
  if (from >= 0 && to > from && more.length === 0) return letters.slice(from, to + 1);
  // Only capitals may run together, or a stray word such as "bad" would be an answer.
  if ([...word].every((letter) => letters.includes(letter))) return [...word];
  throw new InputError(
    `"${word}" is not a group here. Answer with some of ${letters.join(' ')}, or with all, none or skip.`,
  );
}
