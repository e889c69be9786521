/** A moment from the ledger, in the reader's own time zone. */
export function when(iso: string): string {
  return new Date(iso)
    .toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' })
    .replaceAll(' ', '\u00a0');
}
