import { InputError } from '../../errors.ts';
import type { Check } from './case.ts';

const escaped = (text: string) => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
const listed = (text: string) => text.split(',').map((part) => part.trim());

/** promptfoo's names for the checks that mihenk has. */
const TYPES: Record<string, (value: string) => Pick<Check, 'type' | 'value'>[]> = {
  equals: (value) => [{ type: 'equals', value }],
  contains: (value) => [{ type: 'contains', value }],
  'contains-all': (value) => listed(value).map((part) => ({ type: 'contains', value: part })),
  'contains-any': (value) => [{ type: 'pattern', value: listed(value).map(escaped).join('|') }],
  regex: (value) => [{ type: 'pattern', value }],
  'starts-with': (value) => [{ type: 'pattern', value: `^${escaped(value)}` }],
  'is-json': (value) => [{ type: 'schema', value: value || '{}' }],
  'contains-json': (value) => [{ type: 'schema', value: value || '{}' }],
  'llm-rubric': (value) => [{ type: 'rubric', value }],
  grade: (value) => [{ type: 'rubric', value }],
};

/** A cell of promptfoo's `__expected` column, which may open with the type of its check. */
export function typedChecks(cell: string): Check[] {
  const [, not, name, value = ''] =
    /^(not-)?((?!https?:)[a-z][a-z\d-]*(?:\([^)]*\))?(?=:)|(?:is|contains)-[a-z-]+$)(?::\s*(.*))?/s.exec(
      cell,
    ) ?? [];
  if (name === undefined) return [{ type: 'equals', label: 'accept', value: cell }];
  const type = name.replace(/^icontains/, 'contains');
  const checks = Object.hasOwn(TYPES, type) ? TYPES[type]?.(value.trim()) : undefined;
  if (!checks || (not && type === 'contains-all')) {
    throw new InputError(
      `mihenk has no check "${not ?? ''}${name}". It reads ${Object.keys(TYPES).join(', ')}. For a plain text, write "equals: " before it.`,
    );
  }
  return checks.map(({ type, value }) => ({ type, label: not ? 'reject' : 'accept', value }));
}
