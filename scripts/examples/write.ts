// Writes the generated files of both examples: npx jiti scripts/examples/write.ts
import { writeFileSync } from 'node:fs';
import { groceryFiles } from './grocery.ts';
import { supportFiles } from './support.ts';

for (const [example, files] of Object.entries({ grocery: groceryFiles(), support: supportFiles() })) {
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(new URL(`../../examples/${example}/${name}`, import.meta.url), text);
  }
}
