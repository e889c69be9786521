import type { Command } from 'commander';
import { exportCommand } from './export.ts';
import { freezeCommand } from './freeze.ts';
import { importCommand } from './import.ts';

export const tableCommands: ((program: Command) => void)[] = [importCommand, exportCommand, freezeCommand];
