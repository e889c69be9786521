import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

/** Files that change a module for good, such as by adding a task or by `vi.mock`, need a worker of their own. */
const ISOLATED = ['test/browser/toy-task.test.ts'];

/** These start first, so that no core is left idle while one of them ends. */
const LONGEST = [
  'test/docs.test.ts',
  'test/running-batch.test.ts',
  'test/browser/views.test.ts',
  'test/verdict-claims.test.ts',
  'test/running-crash.test.ts',
  'test/running.test.ts',
  'test/action.test.ts',
  'test/pinned-verdicts.test.ts',
  'test/error-rates.test.ts',
  'test/running-keys.test.ts',
  'test/tutorial.test.ts',
];

/** Vitest orders files by their last times, but in a fresh checkout it knows only their sizes. */
class LongestFirst extends BaseSequencer {
  async sort(files) {
    const first = [...ISOLATED, ...LONGEST];
    const rank = ({ moduleId }) => {
      const index = first.findIndex((name) => moduleId.endsWith(name));
      return index < 0 ? first.length : index;
    };
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  test: {
    // Many tests wait for a timer, so it takes one worker more than there are cores to keep them busy.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: LongestFirst },
    setupFiles: ['test/setup.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      { extends: true, test: { name: 'isolated', include: ISOLATED } },
      {
        extends: true,
        test: {
          name: 'shared',
          include: ['src/**/*.test.ts', 'test/**/*.test.ts'],
          exclude: ISOLATED,
          // A worker imports the source once, and keeps its warm command from one file to the next.
          isolate: false,
        },
      },
    ],
  },
});
