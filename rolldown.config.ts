import { readFileSync } from 'node:fs';
import { defineConfig } from 'rolldown';
import { launcher } from './scripts/build/launcher.ts';
import { notices } from './scripts/build/notices.ts';
import { settingsSchema } from './scripts/build/settings-schema.ts';

const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

// What talks to the network, goes stale or is native is a dependency, which users can audit and update.
// The rest is bundled, so that a command loads few files. So is zod, which the published types and the
// AI SDK also need installed.
const external = Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => name !== 'zod');

// Top-level names are kept, so that a stack trace can be read.
const minify = { mangle: { toplevel: false }, compress: true };

export default defineConfig([
  {
    input: { index: 'src/index.ts', production: 'src/production.ts' },
    platform: 'node',
    external,
    // The library's index imports every job, so what the command loads late is loaded at once here.
    checks: { ineffectiveDynamicImport: false },
    plugins: [settingsSchema()],
    output: { dir: 'dist', cleanDir: true, minify, chunkFileNames: 'chunks/[name]-[hash].js' },
  },
  // The command is CommonJS, which starts faster: importing one of Node's modules loads all its lazy parts.
  {
    input: {
      main: 'src/cli/main.ts',
      // For `require` where that cannot load an ES module, as in Jest.
      library: 'src/index.ts',
      host: 'src/models/own/host.ts',
      'function-host': 'src/files/function-host.ts',
    },
    platform: 'node',
    external,
    plugins: [notices(), launcher('./command/main.cjs')],
    output: {
      dir: 'dist',
      format: 'cjs',
      strict: true,
      dynamicImportInCjs: false,
      minify,
      entryFileNames: 'command/[name].cjs',
      chunkFileNames: 'command/[name]-[hash].cjs',
    },
  },
]);
