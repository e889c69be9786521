import { defineConfig } from 'vite';
import { notices } from './scripts/build/notices.ts';

const page = {
  outDir: '../dist/web/page',
  assetsDir: '',
  assetsInlineLimit: 0,
  modulePreload: false,
};

/** A report is one script and one style sheet, to be written into a single file. */
const report = (name) => ({
  outDir: `../dist/web/${name}-report`,
  cssCodeSplit: false,
  modulePreload: false,
  rolldownOptions: {
    input: `web/report/${name}.tsx`,
    output: {
      entryFileNames: 'report.js',
      assetFileNames: 'report[extname]',
      codeSplitting: false,
      comments: { legal: true },
    },
  },
});

const builds = { client: page, verdict: report('verdict'), sweep: report('sweep') };

export default defineConfig({
  root: 'web',
  base: './',
  logLevel: 'warn',
  builder: {},
  plugins: [notices()],
  build: { emptyOutDir: true, reportCompressedSize: false, chunkSizeWarningLimit: 600 },
  environments: Object.fromEntries(
    Object.entries(builds).map(([name, build]) => [name, { consumer: 'client', build }]),
  ),
});
