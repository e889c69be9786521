import { isMostlyUnusable } from '../../core/summary.ts';
import { mean } from '../../stats/descriptive.ts';
import { signFlip } from '../../stats/sign-flip.ts';
import { count, grouped, percent } from '../../text/phrases.ts';
import { SWEPT, type Swept } from './record.ts';
import type { ScoredRow, SweepRow } from './rows.ts';

/** Replies that change less often than this count as repeatable. */
const REPEATABLE = 0.02;
/** A loss of accuracy up to this is little. */
const LITTLE_LOSS = 0.03;

export interface Advice {
  /** An output limit with at least twice the room of the longest reply. */
  maxTokens?: number;
  /** The swept temperatures, by what they give. */
  temperature?: { repeatable: number[]; variety: number[]; costly: number[]; unclear: number[] };
  /** Settings that the replies suggest had no effect. */
  ignored: Swept[];
  /** All of it in words. */
  sentences: string[];
}

const accuracyOf = ({ row }: ScoredRow) => mean(row.accuracy);
const bestOf = (rows: ScoredRow[]) =>
  rows.reduce((best, each) =>
    (accuracyOf(each) - accuracyOf(best) || best.errors - each.errors) > 0 ? each : best,
  );

export function advise(rows: ScoredRow[]): Advice {
  const advice: Advice = { ignored: [], sentences: [] };
  const swept = SWEPT.filter((setting) => rows[0]?.row.settings[setting] !== undefined);
  // In a grid, a setting is judged with the others at their best, and that is sought where the limit cuts least.
  const highest = Math.max(...rows.map(({ row }) => row.settings.maxTokens ?? 0));
  const { settings: best } = bestOf(rows.filter(({ row }) => (row.settings.maxTokens ?? 0) === highest)).row;
  const along = (...free: Swept[]) =>
    rows.filter(({ row }) =>
      swept.every((other) => free.includes(other) || row.settings[other] === best[other]),
    );
  const chunks = swept.includes('chunkSize') ? chooseChunks(along('chunkSize')) : undefined;
  // Longer chunks make longer replies, so the limit must suit the size that is advised.
  const sized = along('maxTokens', 'chunkSize')
    .map(({ row }) => row)
    .filter(({ settings }) => !chunks?.size || settings.chunkSize === chunks.size);
  adviseLimit(sized, advice);
  if (swept.includes('temperature')) adviseTemperature(along('temperature'), advice);
  if (chunks) advice.sentences.push(chunks.sentence);
  adviseRetry(rows, advice);
  return advice;
}

/** Whether a row passes less often than another, in too many cases to be luck. */
function isWorse(each: ScoredRow, other: ScoredRow): boolean {
  return signFlip(each.passes.map((passes, index) => passes - (other.passes[index] ?? 0))).lower <= 0.025;
}

function adviseLimit(rows: SweepRow[], advice: Advice): void {
  const over = rows.find(
    ({ settings, longestReply }) => (longestReply ?? 0) > (settings.maxTokens ?? Infinity) + 1,
  );
  if (over) {
    advice.ignored.push('maxTokens');
    advice.sentences.push(
      `The output limit seems to be ignored: a reply ran to ${over.longestReply} tokens under a limit of ${over.settings.maxTokens}.`,
    );
    return;
  }
  const highest = Math.max(...rows.map(({ settings }) => settings.maxTokens ?? 0));
  const roomiest = rows.filter(({ settings }) => (settings.maxTokens ?? 0) === highest);
  const cut = Math.max(...roomiest.map((row) => row.truncatedRate));
  const longest = Math.max(...roomiest.map((row) => row.longestReply ?? 0));
  if (cut > 0) {
    const limit = highest > 0 ? `Even a limit of ${grouped(highest)}` : "The variant's output limit";
    const higher = longest > 0 ? `, such as ${grouped(4 * longest)}` : '';
    advice.sentences.push(
      `${limit} cuts up to ${percent(cut, 1)} of replies, so the longest reply is still unknown. Sweep a higher limit${higher}.`,
    );
  } else if (highest > 0 && longest > 0) {
    advice.maxTokens = 2 ** Math.ceil(Math.log2(2 * longest));
    advice.sentences.push(
      `The longest reply took ${count(longest, 'token')}: set maxTokens to ${grouped(advice.maxTokens)} or more. ` +
        'A limit is a ceiling, so a high one costs nothing; savings lie in shorter prompts and replies.',
    );
  }
}

function adviseTemperature(rows: ScoredRow[], advice: Advice): void {
  const temperatureOf = ({ row }: ScoredRow) => row.settings.temperature ?? 0;
  const sorted = rows.toSorted((a, b) => temperatureOf(a) - temperatureOf(b));
  const [cold, hot] = [sorted[0], sorted.at(-1)] as [ScoredRow, ScoredRow];
  const wide = temperatureOf(hot) - temperatureOf(cold) >= 0.5;
  const [coldChange, hotChange] = [cold.row.changedRate ?? 0, hot.row.changedRate ?? 0];
  const allAlike = rows.every(({ texts }) => texts === cold.texts);
  if (
    wide &&
    (allAlike || (temperatureOf(cold) === 0 && coldChange > 0.2 && hotChange <= coldChange + 0.05))
  ) {
    advice.ignored.push('temperature');
    const sign = allAlike
      ? 'every temperature gave the very same replies'
      : `${percent(coldChange)} of replies change at 0, and ${percent(hotChange)} at ${temperatureOf(hot)}`;
    advice.sentences.push(
      `The temperature seems to be ignored, or masked by the server's top-k or top-p: ${sign}.`,
    );
    return;
  }
  if (cold.row.changedRate === null) {
    advice.sentences.push(
      'One repeat cannot show which temperatures give repeatable output. Use --repeats 2.',
    );
    return;
  }
  const loss = (each: ScoredRow) => accuracyOf(cold) - accuracyOf(each);
  const found = { repeatable: [], variety: [], costly: [], unclear: [] } as Record<
    keyof NonNullable<Advice['temperature']>,
    ScoredRow[]
  >;
  for (const each of sorted) {
    const steady = (each.row.changedRate ?? 0) <= REPEATABLE;
    // Broken replies are often all alike, which is no merit.
    const broken = isMostlyUnusable(each.row);
    if (steady && !broken) found.repeatable.push(each);
    if (loss(each) > LITTLE_LOSS) found[isWorse(each, cold) ? 'costly' : 'unclear'].push(each);
    else if (!steady && !broken) found.variety.push(each);
  }
  const changing = (each: ScoredRow) => `${percent(each.row.changedRate ?? 0, 1)} of replies change`;
  const losing = (each: ScoredRow) => `−${(100 * loss(each)).toFixed(1)} points`;
  const say = (lead: string, some: ScoredRow[], detail: (each: ScoredRow) => string) => {
    const list = some.map((each) => `${temperatureOf(each)} (${detail(each)})`);
    if (list.length > 0) advice.sentences.push(`${lead} ${list.join(', ')}.`);
    return some.map(temperatureOf);
  };
  if (found.repeatable.length === 0 && coldChange > REPEATABLE) {
    advice.sentences.push(
      `No temperature gave repeatable output: at ${temperatureOf(cold)}, ${changing(cold)}.`,
    );
  }
  advice.temperature = {
    repeatable: say('Output is repeatable at temperature', found.repeatable, changing),
    variety: say('Variety comes at little loss at', found.variety, changing),
    costly: say(`Against ${temperatureOf(cold)}, accuracy is lost at`, found.costly, losing),
    unclear: say('Accuracy is lower, but within the noise of these cases, at', found.unclear, losing),
  };
}

function chooseChunks(rows: ScoredRow[]): { size?: number; sentence: string } {
  const best = bestOf(rows);
  const fewest = Math.min(...rows.map(({ errors }) => errors));
  const fit = rows.filter(({ row }) => row.unusable.overflow === 0);
  const sound = fit.filter((each) => !isWorse(each, best) && each.errors <= 1.1 * fewest);
  const largest = Math.max(...sound.map(({ row }) => row.settings.chunkSize ?? 0));
  const sentence =
    sound.length > 0
      ? `${largest} is the largest chunk size, and so the fewest calls, with no sign of a loss. Confirm it with \`mihenk compare\`.`
      : fit.length > 0
        ? 'No chunk size is best on every count. Decide between two with `mihenk compare`.'
        : 'Prompts overflow at every chunk size. Sweep smaller ones.';
  return { size: sound.length > 0 ? largest : undefined, sentence };
}

/** Told for the row that a retry lifts highest. */
function adviseRetry(rows: ScoredRow[], advice: Advice): void {
  if (rows.every((each) => !each.row.retry || accuracyOf(each) === 1)) return;
  const reach = (each: ScoredRow) => each.row.retry?.accuracy ?? 0;
  const [most] = rows
    .filter((each) => reach(each) > accuracyOf(each) + 1e-9)
    .sort((a, b) => reach(b) - reach(a));
  if (!most?.row.retry) {
    advice.sentences.push('Retrying would gain nothing: the cases that fail, fail every time.');
    return;
  }
  const { retry, settings } = most.row;
  const best = bestOf(rows);
  const named = (values: SweepRow['settings']) => Object.entries(values).flat().join(' ');
  const below =
    retry.accuracy < accuracyOf(best)
      ? `, still below the ${percent(accuracyOf(best), 1)} of ${named(best.row.settings)}`
      : '';
  advice.sentences.push(
    `Retrying each wrong reply once, if you can tell which are wrong, reaches most at ${named(settings)}: ` +
      `${retry.calls.toFixed(2)} calls a request lift ${percent(accuracyOf(most), 1)} to ${percent(retry.accuracy, 1)}${below}.`,
  );
}
