import { clip } from '../../text/phrases.ts';
import type { Block } from '../document.ts';
import type { VerdictView } from './view.ts';

/** The place of an exchange rate on a logarithmic axis from 0.01 to 100, from 0 to 1. */
export function placeOfRate(rate: number | null): number {
  return rate === null ? 1 : Math.min(1, Math.max(0, (Math.log10(rate) + 2) / 4));
}

export const RATE_TICKS = [0.01, 0.1, 1, 10, 100];

const WIDTH = 40;

/** A bar for each side, over the exchange rates at which it is shown better. */
export function ratesPicture({ title, sides }: NonNullable<VerdictView['rates']>): Block {
  const labels = [title, ...sides.map(({ variant }) => `${clip(variant, 30)} is better`)];
  const width = Math.max(...labels.map(({ length }) => length));
  const axis = RATE_TICKS.map((rate) => String(rate).padEnd(WIDTH / 4))
    .join('')
    .trimEnd();
  const bars = sides.map(({ range, text }) => {
    const [from = -1, to = -1] = range?.map((rate) => Math.round(WIDTH * placeOfRate(rate))) ?? [];
    return `${Array.from({ length: WIDTH + 1 }, (_, at) => (from <= at && at <= to ? '█' : '·')).join('')}  ${text}`;
  });
  return {
    type: 'verbatim',
    text: [axis, ...bars].map((line, at) => `${labels[at]?.padEnd(width)}  ${line}`).join('\n'),
  };
}

const HEIGHT = 8;

export interface Point {
  mark: string;
  x: number;
  y: number;
}

/** Points on two axes, each given by its title and how to write its values. */
export function scatterPicture(
  points: Point[],
  axes: Record<'x' | 'y', { title: string; write(value: number): string }>,
): Block {
  const scale = (axis: 'x' | 'y', size: number) => {
    const values = points.map((point) => point[axis]);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    const place = (point: Point) => Math.round((size * (point[axis] - least)) / (most - least || 1));
    return { place, least: axes[axis].write(least), most: axes[axis].write(most) };
  };
  const [x, y] = [scale('x', WIDTH), scale('y', HEIGHT)];
  const margin = Math.max(y.least.length, y.most.length);
  const rows = Array.from({ length: HEIGHT + 1 }, (_, row) => {
    const here = points.filter((point) => y.place(point) === HEIGHT - row).sort((a, b) => a.x - b.x);
    // Marks that would overlap stand side by side.
    const line = here.reduce((text, point) => `${text.padEnd(x.place(point))}${point.mark} `, '');
    const tick = row === 0 ? y.most : row === HEIGHT ? y.least : '';
    return `${tick.padStart(margin)} │ ${line}`.trimEnd();
  });
  const indent = ' '.repeat(margin);
  const ticks = `${x.least.padEnd(WIDTH + 1 - x.most.length)}${x.most}  ${axes.x.title}`;
  return {
    type: 'verbatim',
    text: [axes.y.title, ...rows, `${indent} └${'─'.repeat(WIDTH + 3)}`, `${indent}   ${ticks}`].join('\n'),
  };
}
