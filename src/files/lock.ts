import { accessSync, constants } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../errors.ts';
import { makePrivateFolder } from './private-folder.ts';
import { writing } from './write.ts';

const PATIENCE_MS = 30_000;

/**
 * Runs `work` while no other command holds the lock on this file. The lock is SQLite's, on an empty database:
 * the system frees it when its holder dies, so none is ever left over.
 */
export async function withLock<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  const { default: Database } = await import('libsql');
  const folder = join(dirname(path), '.mihenk');
  const lock = writing(path, () => {
    makePrivateFolder(folder);
    accessSync(dirname(path), constants.W_OK);
    return new Database(join(folder, `${basename(path)}.lock`));
  });
  const end = performance.now() + PATIENCE_MS;
  const take = () => {
    try {
      lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
      return true;
    } catch (error) {
      if (!/locked/.test(messageOf(error))) throw error;
      if (performance.now() < end) return false;
      throw new Error(
        `another command has held it for ${PATIENCE_MS / 1000} s. End that command, or let it finish`,
      );
    }
  };
  try {
    while (!writing(path, take)) await sleep(5 + 20 * Math.random());
    return await work();
  } finally {
    if (lock.inTransaction) lock.exec('ROLLBACK');
    lock.close();
  }
}
