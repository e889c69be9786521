const MB = 1024 * 1024;

/** What mihenk refuses to go past. Each is far above real use; docs/reference/files.md lists them. */
export const LIMITS = {
  fileBytes: 256 * MB,
  archiveBytes: 2048 * MB,
  settingsBytes: MB,
  cases: 100_000,
  itemsPerCase: 10_000,
  promptBytes: 16 * MB,
  replyBytes: 8 * MB,
  examples: 500,
  repeats: 1000,
  sweepRows: 200,
  concurrency: 1024,
  templateMs: 5000,
  patternMs: 2000,
} as const;

export function megabytes(bytes: number): string {
  return `${Math.round(bytes / MB)} MB`;
}
