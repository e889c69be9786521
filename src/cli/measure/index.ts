import { addCheck } from './check.ts';
import { addCompare } from './compare.ts';
import { addRun } from './run.ts';
import { addSweep } from './sweep.ts';

export const measureCommands = [addCheck, addRun, addCompare, addSweep];
