/** "1 case", "2,400 cases". */
export function count(n: number, one: string, many = `${one}s`): string {
  return `${grouped(n)} ${n === 1 ? one : many}`;
}

/** A number with thousands separators. Written out because loading Intl costs a command 20 ms. */
export function grouped(n: number, decimals = 0): string {
  return n.toFixed(decimals).replace(/(?<!\.\d*)\B(?=(\d{3})+(?!\d))/g, ',');
}

/** A text that may have line breaks, as one line of at most this length. */
export function clipLine(text: string, length: number): string {
  return clip(text.replace(/\s+/g, ' '), length);
}

/** The first few items in quotes: `"a", "b", "c" and 4 more`. */
export function examples(items: readonly string[], most = 3, longest = 60): string {
  const shown = items.slice(0, most).map((item) => `"${clip(item, longest)}"`);
  const last = items.length > most ? `${grouped(items.length - most)} more` : shown.pop();
  return shown.length === 0 ? (last ?? '') : `${shown.join(', ')} and ${last}`;
}

export function clip(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1).toWellFormed()}…` : text;
}

export function percent(share: number, decimals = 0): string {
  return `${(100 * share).toFixed(decimals)}%`;
}

/** US dollars, with enough digits to show a small amount. */
export function dollars(amount: number): string {
  return `$${grouped(amount, amount > 0 && amount < 0.1 ? 4 : 2)}`;
}

/** A word for a suggested command line, quoted so that a shell reads it as text. */
export function shellWord(text: string): string {
  if (/^[\p{L}\p{N}_@./:,][\p{L}\p{N}_@./:,=-]*$/u.test(text)) return text;
  return /["$`\\!]/.test(text) ? `'${text.replaceAll("'", `'\\''`)}'` : `"${text}"`;
}

/** From 1, as a spreadsheet names its columns: A to Z, then AA, AB and so on. */
export function columnLetters(rank: number): string {
  const last = (rank - 1) % 26;
  return rank === 0 ? '' : columnLetters((rank - 1 - last) / 26) + String.fromCharCode(65 + last);
}

/** Text for HTML or XML, in an element or a quoted attribute. */
export function escapeMarkup(text: string): string {
  return text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

/** The flags that have a value, as they are typed in a shell. A flag that is true stands alone. */
export function flagsOf(flags: Record<string, string | number | boolean | undefined>): string[] {
  return Object.entries(flags).flatMap(([flag, value]) => {
    if (value === undefined || value === false) return [];
    return value === true ? [flag] : [flag, shellWord(String(value))];
  });
}
