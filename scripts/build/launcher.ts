import type { Plugin } from 'rolldown';

/** Writes the `mihenk` executable. Node 22 and later keep the compiled code of all that it then loads. */
export function launcher(main: string): Plugin {
  const source = `#!/usr/bin/env node
import module from 'node:module';

module.enableCompileCache?.();
module.createRequire(import.meta.url)('${main}');
`;
  return {
    name: 'launcher',
    generateBundle() {
      this.emitFile({ type: 'asset', fileName: 'mihenk.js', source });
    },
  };
}
