import { readFileSync } from 'node:fs';
import { defineConfig } from 'rolldown';
import { notices } from './scripts/build/notices.ts';
import { settingsSchema } from './scripts/build/settings-schema.ts';

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

// Libraries are bundled, so that a command loads a few files and only the code that it uses.
// zod is bundled too; it is a dependency because the published types refer to it.
const external = Object.keys(dependencies).filter((name) => name !== 'zod');

export default defineConfig({
  input: { mihenk: 'src/cli/main.ts', index: 'src/index.ts', production: 'src/production.ts' },
  platform: 'node',
  external,
  plugins: [settingsSchema(), notices()],
  output: { dir: 'dist', cleanDir: true, chunkFileNames: 'chunks/[name]-[hash].js' },
});
