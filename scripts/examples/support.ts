import { GOLDEN_FORMAT } from '../../src/cases/case.ts';
import { formatGolden } from '../../src/set/file.ts';
import { seededRandom } from '../../src/stats/random.ts';
import type { AnswerCase } from '../../src/tasks/answer/case.ts';

const OBJECTS = ['fatura', 'tarife', 'sayac', 'vana'];
const STATES = [
  { state: 'yuksek', verb: 'itiraz', action: 'itiraz kaydi acildi' },
  { state: 'eksik', verb: 'bilgi', action: 'bilgi gonderildi' },
  { state: 'bozuk', verb: 'saha', action: 'saha ekibi yonlendirildi' },
];
const GENERIC = ['kayit incelendi ve sonuc gonderildi .', 'talep alindi ve kayit acildi .'];
const LINKS = ['icin', 'kaydi incelendi ve', 'durumu icin'];

/** Fictional customer requests, each with the reply that it got. */
function requests(length: number, base: number) {
  return Array.from({ length }, (_, index) => {
    const random = seededRandom(base + index);
    const choose = <T>(items: T[]) => items[Math.floor(random() * items.length)] as T;
    const object = choose(OBJECTS);
    const { state, verb, action } = choose(STATES);
    const reply = random() < 0.15 ? choose(GENERIC) : `${object} ${choose(LINKS)} ${action} .`;
    return { query: `${object} ${state}`, object, state, verb, reply };
  });
}

/** The generated files of examples/support. */
export function supportFiles(): Record<string, string> {
  const cases = requests(200, 20_760_218).map(
    ({ query, object, state, verb }, serial): AnswerCase => ({
      kind: 'answer',
      serial,
      id: `talep-${String(serial + 1).padStart(3, '0')}`,
      query,
      standing: 'train',
      fields: { object, state },
      checks: [object, verb].map((value) => ({ type: 'contains', label: 'accept', value })),
    }),
  );
  const rows = requests(600, 20_260_218).map(({ query, reply }) => `${query},${reply}\n`);
  return {
    'golden.json': formatGolden({
      format: GOLDEN_FORMAT,
      language: 'tr',
      nextSerial: cases.length,
      cases,
    }).toString(),
    'replies.csv': `query,reply\n${rows.join('')}`,
  };
}
