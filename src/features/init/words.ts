import { shownPath } from '../../files/read-text.ts';
import type { Document } from '../../report/document.ts';
import { shellWord } from '../../text/phrases.ts';
import type { InitResult } from './init.ts';

export function describeInit(result: InitResult): Document {
  const { dir, example, created, extended, kept } = result;
  const here = dir === process.cwd();
  const place = here ? 'this folder' : shownPath(dir);
  const what = example ? `the ${example} example` : 'a project';
  const [command, why] = nextStep(result);
  const rows = Object.entries({ created, extended, kept }).flatMap(([done, names]) =>
    names.toSorted().map((name) => [done, name]),
  );
  return [
    {
      type: 'heading',
      text: kept.includes('mihenk.yaml')
        ? `There is already a project in ${place}`
        : `Started ${what} in ${place}`,
    },
    { type: 'table', rows, align: 'll' },
    { type: 'next', command: `mihenk ${here ? '' : `-C ${shellWord(place)} `}${command}`, why },
  ];
}

function nextStep({ example, hasSet, answers, kept }: InitResult): [command: string, why: string] {
  if (example === 'grocery') return ['compare baseline lookalikes', 'see whether one more rule is better'];
  if (example === 'support') return ['compare limit6 limit8', 'see what a tight output limit costs'];
  if (example === 'tickets')
    return ['compare baseline described', 'see whether describing the classes helps'];
  if (kept.includes('mihenk.yaml')) return ['check', 'validate it'];
  if (answers)
    return [
      'compare baseline candidate --dry-run',
      'once mihenk.yaml names your model, and the prompts your task',
    ];
  if (hasSet) return ['compare baseline candidate', 'try both prompts on your set'];
  return ['import FILE', 'a table of input and expected, or of query, id, name and label'];
}
