import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'rolldown';

/** Ships the licences of the libraries that a bundle holds, each distinct text once. */
export function notices(): Plugin {
  return {
    name: 'notices',
    generateBundle(_, bundle) {
      const modules = Object.values(bundle).flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []));
      const folders = new Set(
        modules.flatMap((id) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? []),
      );
      const namesByText = new Map<string, string[]>();
      for (const folder of [...folders].sort()) {
        const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
        const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
        const text =
          files.map((file) => readFileSync(join(folder, file), 'utf8')).join('\n') || `Licence: ${license}`;
        namesByText.set(text, [...(namesByText.get(text) ?? []), `${name} ${version}`]);
      }
      const source = [...namesByText]
        .map(([text, names]) => `## ${names.join(', ')}\n\n${text}`)
        .join('\n\n');
      this.emitFile({ type: 'asset', fileName: 'THIRD-PARTY-NOTICES.md', source });
    },
  };
}
