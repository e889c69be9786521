import type { ShardResult } from '../../jobs/shard.ts';
import { count, dollars, shellWord } from '../../text/phrases.ts';
import type { Document } from '../document.ts';

/** Flags with a value that the command after the merge must not be given as they were. */
const REPLACED = /^--(shard|repeats)(=|$)/;

/** `words` are the arguments that the shard was started with. */
export function describeShard(
  { shard, cases, repeats, calls, spent, store }: ShardResult,
  words: string[],
): Document {
  const whole = words
    .filter((word, at) => !REPLACED.test(word) && !/^--(shard|repeats)$/.test(words[at - 1] ?? ''))
    .map((word) => (/^-[\w-]+$/.test(word) ? word : shellWord(word)));
  return [
    {
      type: 'heading',
      text: `Shard ${shard.index} of ${shard.of} · ${count(cases, 'case')} × ${count(repeats, 'repeat')}`,
    },
    {
      type: 'text',
      text: `${count(calls, 'new call')}${spent ? ` for ${dollars(spent)}` : ''}. A shard gives no totals. Its replies are in ${store}.`,
    },
    { type: 'next', command: 'mihenk store merge FILES...', why: 'with that file of every shard' },
    { type: 'next', command: `mihenk ${whole.join(' ')} --repeats ${repeats}`, why: 'then get the result' },
  ];
}
