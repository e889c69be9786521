import { spawnSync } from 'node:child_process';
import { userInfo } from 'node:os';
import type { Stamp } from '../cases/case.ts';

/** Recorded with every answer. */
export interface StampOptions {
  /** Who answers. Default: git's user name, or else the system's. */
  by?: string;
  reason?: string;
}

let usualName: string | undefined;

export function stampOf(dir: string, { by, reason }: StampOptions): Stamp {
  const at = new Date().toISOString();
  return { by: by?.trim() || userName(dir), at, ...(reason?.trim() && { reason: reason.trim() }) };
}

function userName(dir: string): string {
  usualName ??=
    spawnSync('git', ['config', 'user.name'], { cwd: dir, encoding: 'utf8' }).stdout?.trim() || accountName();
  return usualName;
}

function accountName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run as a user id that has no account.
    return 'unknown';
  }
}
