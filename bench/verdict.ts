// Simulates the product's own decision and stopping rule on made-up sets whose truth is known.
// Usage: npx jiti bench/verdict.ts TABLE [SETS]
import { ablation } from './verdict/ablation.ts';
import { agedBaseline } from './verdict/aged.ts';
import { tenFlawed } from './verdict/flawed.ts';
import { naiveRules } from './verdict/naive.ts';
import { adoption, exchangeRate, noHarm } from './verdict/rates.ts';

const TABLES = new Map<string, (sets: number) => void>([
  ['naive', naiveRules],
  ['adoption', adoption],
  ['no-harm', noHarm],
  ['exchange-rate', exchangeRate],
  ['flawed', tenFlawed],
  ['aged', agedBaseline],
  ['ablate', ablation],
]);

const [name = '', sets = '2000'] = process.argv.slice(2);
const table = TABLES.get(name);
if (table) table(Number(sets));
else {
  console.error(`Name a table: ${[...TABLES.keys()].join(', ')}.`);
  process.exitCode = 2;
}
