import type { Command } from 'commander';

export const tableCommands: ((program: Command) => void)[] = [];
