/** What a command has to say, apart from how it is written. All text in it is plain text. */
export type Document = Block[];

export type Tone = 'good' | 'bad' | 'warning' | 'quiet';

export type Block =
  /** `badge` is a word in capitals before the title, such as ADOPT. */
  | { type: 'heading'; text: string; badge?: string; tone?: Tone }
  | { type: 'text'; text: string; tone?: Tone }
  | { type: 'list'; items: string[] }
  /** `align` has one letter a column, `l` or `r`. Default: the first left and the rest right. */
  | { type: 'table'; head?: string[]; rows: string[][]; align?: string }
  /** Lines kept as they are: a prompt, a reply or a chart. */
  | { type: 'verbatim'; text: string }
  /** The suggested next step. */
  | { type: 'next'; command: string; why?: string };

/** A line for each sentence that applies. */
export function sentences(texts: (string | false | undefined)[], tone?: Tone): Block[] {
  return texts.flatMap((text) => (text ? { type: 'text', text, tone } : []));
}

/** A document's sentences, for a format that has no tables or headings. */
export function proseOf(document: Document): string[] {
  return document.flatMap((block) =>
    block.type === 'text' ? block.text : block.type === 'list' ? block.items : [],
  );
}
