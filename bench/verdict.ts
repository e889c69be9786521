// Simulates the product's own decision and stopping rule on made-up sets whose truth is known.
// Usage: npx jiti bench/verdict.ts TABLE [SETS]
import { ablation } from './verdict/ablation.ts';
import { agedBaseline } from './verdict/aged.ts';
import { calls, tenCandidates, tenFlawed } from './verdict/calls.ts';
import { naiveRules } from './verdict/naive.ts';
import { adoption, exchangeRate, noHarm } from './verdict/rates.ts';
import { speed } from './verdict/speed.ts';

const TABLES = new Map<string, (sets: number) => void>([
  ['naive', naiveRules],
  ['adoption', adoption],
  ['no-harm', noHarm],
  ['exchange-rate', exchangeRate],
  ['flawed', tenFlawed],
  ['aged', agedBaseline],
  ['calls', calls],
  ['candidates', tenCandidates],
  ['ablate', ablation],
  ['speed', speed],
]);

const [name = '', sets = '2000'] = process.argv.slice(2);
const table = TABLES.get(name);
if (table) table(Number(sets));
else {
  console.error(`Name a table: ${[...TABLES.keys()].join(', ')}.`);
  process.exitCode = 2;
}
