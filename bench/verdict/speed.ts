import { judge } from '../../src/verdict/judge.ts';
import { pair, planFor, series } from './comparison.ts';
import { draws } from './draws.ts';
import { fix } from './edits.ts';
import { drawVariant, NOISES } from './sets.ts';
import { printHeader, printRow } from './tables.ts';

export function speed(): void {
  printHeader('CPU milliseconds for one verdict at 5 repeats', ['Cases', ...Object.keys(NOISES)]);
  for (const cases of [82, 820, 5000]) {
    const times = Object.values(NOISES).map((noise) => {
      const random = draws('speed');
      const variant = drawVariant(cases, noise, random);
      const [baseline, candidate] = [
        series(variant, random),
        series(fix(0.3)(variant, noise, random), random),
      ];
      const main = variant.map((_, at) => pair(baseline, candidate, at, 5));
      const start = process.cpuUsage();
      judge(planFor(cases, { fixed: true, repeats: 5 }), { main });
      return (process.cpuUsage(start).user / 1000).toFixed(0);
    });
    printRow([String(cases), ...times]);
  }
}
