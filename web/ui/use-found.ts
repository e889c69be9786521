import { useEffect, useMemo, useState } from 'react';
import { termKey } from '../../src/text/term.ts';

/** The ids of the cases that have a product or check with this text in its name. */
export type Find = (text: string) => Promise<string[]>;

const PAUSE_MS = 150;

/** The rows whose own text matches at once and, once typing pauses, those that `find` adds. */
export function useFound<Row extends { query: string }>(
  rows: Row[],
  idOf: (row: Row) => string,
  typed: string,
  find: Find,
): Row[] {
  const key = termKey(typed);
  const [more, setMore] = useState({ key, ids: new Set<string>() });
  useEffect(() => {
    if (!key) return;
    const timer = setTimeout(
      async () => setMore({ key, ids: new Set(await find(key).catch(() => [])) }),
      PAUSE_MS,
    );
    return () => clearTimeout(timer);
  }, [key, find]);
  return useMemo(
    () =>
      key
        ? rows.filter(
            (row) =>
              (more.key === key && more.ids.has(idOf(row))) ||
              termKey(`${idOf(row)} ${row.query}`).includes(key),
          )
        : rows,
    [rows, idOf, key, more],
  );
}
