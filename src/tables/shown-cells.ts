import { strFromU8, unzipSync } from 'fflate';
import { format } from 'numfmt';

/** The formats that a workbook names by number alone. The dates 14 and 22 follow the reader's country, so they stay ISO. */
const BUILT_IN: Record<string, string> = {
  1: '0',
  2: '0.00',
  3: '#,##0',
  4: '#,##0.00',
  9: '0%',
  10: '0.00%',

  12: '# ?/?',
  13: '# ??/??',
  14: 'yyyy-mm-dd',
  15: 'd-mmm-yy',
  16: 'd-mmm',
  17: 'mmm-yy',
  18: 'h:mm AM/PM',
  19: 'h:mm:ss AM/PM',
  20: 'hh:mm',
  21: 'hh:mm:ss',
  22: 'yyyy-mm-dd hh:mm',
  45: 'mm:ss',
  46: '[h]:mm:ss',
  47: 'mm:ss.0',
};
const ENTITIES: Record<string, string> = { quot: '"', apos: "'", amp: '&', lt: '<', gt: '>' };
const DAYS_FROM_1900_TO_1904 = 1462;

/**
 * What a sheet's formatted numbers look like in Excel, by their address: 15%, 09:30 or 06100.
 * The workbook reader gives values alone, so this reads the formats beside it.
 */
export function shownCells(workbook: Buffer, sheetName: string): Map<string, string> {
  const read = (path: string) => {
    const [bytes] = Object.values(unzipSync(workbook, { filter: ({ name }) => name === path }));
    return bytes ? strFromU8(bytes) : '';
  };
  const styles = read('xl/styles.xml');
  const custom = new Map(
    Array.from(tags(styles, 'numFmt'), ({ numFmtId, formatCode }) => [numFmtId, formatCode]),
  );
  const formats = Array.from(
    tags(/cellXfs[\s>].*cellXfs>/s.exec(styles)?.[0] ?? '', 'xf'),
    ({ numFmtId = '' }) => custom.get(numFmtId) ?? BUILT_IN[numFmtId],
  )
    // Scientific notation hides digits, which would make one id of many.
    .map((code) => (/^(general|@)$|[0#]e[+-]/i.test(code ?? '') ? undefined : code));
  const shown = new Map<string, string>();
  if (!formats.some(Boolean)) return shown;
  const book = read('xl/workbook.xml');
  const id = [...tags(book, 'sheet')].find(({ name }) => name === sheetName)?.id;
  const target =
    [...tags(read('xl/_rels/workbook.xml.rels'), 'Relationship')].find(({ Id }) => Id === id)?.Target ?? '';
  const shift = /date1904="(1|true)"/.test(book) ? DAYS_FROM_1900_TO_1904 : 0;
  const numbers =
    /<(?:\w+:)?c ([^>]*)(?<!\/)>(?:<(?:\w+:)?f\b[^>]*(?:\/>|>[^<]*<[^>]*>))?<(?:\w+:)?v>([^<]+)/g;
  for (const [, written = '', value] of read(target.replace(/^(\/?xl\/)?/, 'xl/')).matchAll(numbers)) {
    const { r: address, s: style = 0, t: type = 'n' } = attributesIn(written);
    const code = formats[Number(style)];
    if (!address || !code || type !== 'n') continue;
    const days = /^[^"]*[dy]/i.test(code.replace(/\[.*?\]/g, '')) ? shift : 0;
    shown.set(
      address,
      format(code, Number(value) + days, {
        throws: false,
        invalid: value,
        overflow: value,
        nbsp: false,
      }).trim(),
    );
  }
  return shown;
}

function* tags(xml: string, name: string): Generator<Record<string, string>> {
  for (const [, written = ''] of xml.matchAll(new RegExp(`<(?:\\w+:)?${name}\\b((?:[^>"]|"[^"]*")*)>`, 'g')))
    yield attributesIn(written);
}

function attributesIn(written: string): Record<string, string> {
  const decode = (text: string) =>
    text.replace(/&(#?)(\w+);/g, (all, numeric, name) =>
      numeric ? String.fromCodePoint(Number(`0${name}`)) : (ENTITIES[name] ?? all),
    );
  return Object.fromEntries(
    Array.from(written.matchAll(/(\w+)="([^"]*)"/g), ([, name, value = '']) => [name, decode(value)]),
  );
}
