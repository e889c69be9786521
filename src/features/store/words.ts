import type { ShardResult } from '../../project/shard.ts';
import type { Block, Document } from '../../report/document.ts';
import { count, dollars, grouped, shellWord } from '../../text/phrases.ts';
import type { ExportedStore } from './export.ts';
import type { MergedStores } from './merge.ts';
import type { PrunedStore } from './prune.ts';

const replies = (n: number) => count(n, 'reply', 'replies');
const size = (bytes: number) =>
  bytes < 1e6 ? `${grouped(bytes / 1e3)} kB` : `${grouped(bytes / 1e6, 1)} MB`;
const note = (when: boolean, text: string): Block[] => (when ? [{ type: 'text', text }] : []);

export function describeMerge({ files, replies: total }: MergedStores): Document {
  const differing = files.reduce((sum, file) => sum + file.differing, 0);
  return [
    { type: 'heading', text: `Merged ${count(files.length, 'file')} · the store holds ${replies(total)}` },
    {
      type: 'table',
      head: ['file', 'replies', 'new', 'new verdicts and sweeps'],
      rows: files.map(({ file, replies: held, added }) => [
        file,
        ...[held, added.replies, added.records].map((n) => grouped(n)),
      ]),
    },
    ...note(
      differing > 0,
      `For ${count(differing, 'call')} this store already had another reply, and kept it.`,
    ),
    files.some(({ added }) => added.records > 0)
      ? { type: 'next', command: 'mihenk history', why: 'see the verdicts' }
      : {
          type: 'text',
          text: "For the result, run the shards' command without --shard and with the --repeats that they named.",
        },
  ];
}

export function describeStoreExport({
  file,
  replies: held,
  records,
  bytes,
  absent,
}: ExportedStore): Document {
  const entries = (n: number) => count(n, 'verdict or sweep', 'verdicts and sweeps');
  return [
    { type: 'heading', text: `Wrote ${file} · ${replies(held)} behind ${entries(records)}, ${size(bytes)}` },
    {
      type: 'text',
      tone: 'quiet',
      text: 'It holds the prompts as they were sent, and nothing of the holdout.',
    },
    ...note(absent > 0, `Left out: ${entries(absent)} whose replies are not in this store.`),
    { type: 'next', command: `mihenk store merge ${shellWord(file)}`, why: "in your teammate's copy" },
  ];
}

export function describePrune({ dryRun, removed, kept, pendingBatches, bytes }: PrunedStore): Document {
  const gone = `${replies(removed.replies)} and ${count(removed.records, 'record')}`;
  const pending =
    pendingBatches > 0 ? `, and ${count(pendingBatches, 'pending batch', 'pending batches')}` : '';
  const stays = `${replies(kept.replies)} and ${count(kept.records, 'record')}${pending}`;
  if (!dryRun) {
    return [
      { type: 'heading', text: `Deleted ${gone} · from ${size(bytes.before)} to ${size(bytes.after)}` },
      { type: 'text', text: `Kept ${stays}.` },
    ];
  }
  return [
    { type: 'heading', text: `Dry run · would delete ${gone} from a store of ${size(bytes.before)}` },
    { type: 'text', text: `It would keep ${stays}.` },
    { type: 'text', tone: 'quiet', text: 'Nothing was deleted. Run it without --dry-run to go ahead.' },
  ];
}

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
