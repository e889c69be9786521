import type { Command } from 'commander';
import { groupCommand } from './group.ts';
import { labelCommand } from './label.ts';
import { policiesCommand } from './policies.ts';
import { splitCommand } from './split.ts';

export const labellingCommands: ((program: Command) => void)[] = [
  groupCommand,
  labelCommand,
  splitCommand,
  policiesCommand,
];
