import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';

const MB = 1024 * 1024;
/** Room for the calls in flight, and for the garbage of rendering and scoring. */
const YOUNG_BYTES = 16 * MB;
const CHECK_EVERY_MS = 50;

/**
 * Keeps V8 from holding far more memory than a command uses. It sets no limit on the heap.
 * Only the command calls it: the library leaves its host's process alone.
 */
export function tuneV8(): void {
  // Reading a set would grow the young generation to its most, 128 MB on Node 24. Its size cannot be set
  // after start-up, but its growth can: one step to a working size, then only in line with what is kept.
  setYoungGrowth(Math.ceil(YOUNG_BYTES / sizeOf('new_space')));
  provokeYoungGrowth();
  setYoungGrowth(1);
  setInterval(() => {
    const allowed = Math.max(0.75 * YOUNG_BYTES, sizeOf('old_space') / 4);
    setYoungGrowth(sizeOf('new_space') < allowed ? 2 : 1);
  }, CHECK_EVERY_MS).unref();

  // Left alone, the old generation grows to four times what is in use before it is collected.
  setFlagsFromString('--heap-growing-percent=40');

  // The first calls all wait together, so V8 would put every later call's objects in the old generation.
  setImmediate(setFlagsFromString, '--no-allocation-site-pretenuring');
}

function setYoungGrowth(factor: number): void {
  setFlagsFromString(`--semi-space-growth-factor=${factor}`);
}

/** It grows once as much has survived as it holds. */
function provokeYoungGrowth(): void {
  const before = sizeOf('new_space');
  const survivors: number[][] = [];
  while (sizeOf('new_space') <= before && survivors.length < 200) survivors.push(Array(8192).fill(0));
}

function sizeOf(space: string): number {
  return getHeapSpaceStatistics().find(({ space_name }) => space_name === space)?.space_size ?? 0;
}
