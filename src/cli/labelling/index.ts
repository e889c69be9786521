import type { Command } from 'commander';

export const labellingCommands: ((program: Command) => void)[] = [];
