import { compare, planFor, series } from './comparison.ts';
import { fix } from './edits.ts';
import { average, percent, printHeader, printRow, SETTINGS } from './tables.ts';

const IDLE_RULES = 9;

export function ablation(sets: number): void {
  printHeader('Ablating ten rules, of which one fixes 30% of false-accept faults and nine do nothing', [
    'Set',
    'Useful rule found, %',
    'Any claim about an idle rule, %',
    'Calls a case for an idle rule',
  ]);
  for (const each of SETTINGS) {
    const plan = planFor(each.cases, { question: 'either', candidates: IDLE_RULES + 1 });
    const { found, claimed, calls } = average(each, sets / 2, (without, random) => {
      const prompt = fix(0.3)(without, each.noise, random);
      const baseline = series(prompt, random);
      const idle = Array.from({ length: IDLE_RULES }, () => series(prompt, random));
      const changes = idle.flatMap((rule) => Object.values(compare(plan, baseline, rule).changes));
      return {
        found: compare(plan, baseline, series(without, random)).changes.falseAccepts?.worse === true,
        claimed: changes.some(({ better, worse }) => better || worse),
        calls: (idle[0]?.calls ?? 0) / each.cases,
      };
    });
    printRow([each.label, percent(found), percent(claimed), calls.toFixed(1)]);
  }
}
