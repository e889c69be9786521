import type { Plugin } from 'rolldown';
import * as z from 'zod';
import { projectSettings } from '../../src/project/settings.ts';
import { variantSettings } from '../../src/sources/variant/settings.ts';

/** Writes the JSON Schema of mihenk.yaml for editors, from the schema that the product parses with. */
export function settingsSchema(): Plugin {
  // As written, a variant may extend another and unset what it inherits.
  const own = Object.entries(variantSettings.shape).map(([key, setting]) => [
    key,
    setting.nullable().meta({ description: setting.description }).optional(),
  ]);
  const written = z.strictObject({
    extends: z.string().optional().describe('The variant whose settings this one starts from.'),
    ...Object.fromEntries(own),
  });
  const settings = projectSettings.extend({ variants: z.record(z.string(), written).optional() });
  return {
    name: 'settings-schema',
    generateBundle() {
      const schema = z.toJSONSchema(settings, { io: 'input', target: 'draft-7' });
      this.emitFile({
        type: 'asset',
        fileName: 'mihenk.schema.json',
        source: JSON.stringify(schema, null, 2),
      });
    },
  };
}
