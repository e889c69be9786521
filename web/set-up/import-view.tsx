import { type SubmitEvent, useState } from 'react';
import { messageOf } from '../../src/errors.ts';
import { call, type Input, type Output } from '../shell/server.ts';
import { Blocks } from '../ui/blocks.tsx';
import { Notice, Prose } from '../ui/notice.tsx';
import { link } from '../ui/route.ts';
import { AfterSetUp } from './after-set-up.tsx';

const FIELDS = [
  ['acceptFrom', 'Accept grades from', '2'],
  ['accept', 'Words that accept', 'Exact, Partial'],
  ['columns', 'Columns', 'id=article, label=verdict'],
  ['ignore', 'Leave out', 'notes, split'],
  ['encoding', 'Encoding', 'windows-1254'],
  ['sheet', 'Sheet', 'Sheet2'],
] as const;

export function ImportView() {
  const [outcome, setOutcome] = useState<{ busy?: boolean; said?: Output<'import'>; error?: string }>({});
  const submit = async (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    if (outcome.busy) return;
    const form = new FormData(event.currentTarget);
    setOutcome({ busy: true });
    try {
      setOutcome({ said: await call('import', await inputOf(form)) });
    } catch (error) {
      setOutcome({ error: messageOf(error) });
    }
  };
  return (
    <>
      <header className="headline">
        <h1>Import a table</h1>
        <p className="lead">
          CSV, Excel or JSON Lines, with <code>input</code> and <code>expected</code>, or <code>query</code>,{' '}
          <code>id</code>, <code>name</code> and <code>label</code>. It is added to the set, all or nothing.
        </p>
      </header>
      <form className="card panel import" onSubmit={submit}>
        <label className="field">
          Table
          <input type="file" name="table" required />
        </label>
        <details open={outcome.error !== undefined || undefined}>
          <summary>Options</summary>
          <div className="fields">
            {FIELDS.map(([name, title, example]) => (
              <label className="field" key={name}>
                {title}
                <input
                  name={name}
                  placeholder={`such as ${example}`}
                  {...(name === 'acceptFrom' && { type: 'number', step: 'any' })}
                />
              </label>
            ))}
            <label className="field">
              Catalogue
              <input type="file" name="catalog" />
            </label>
            <label className="choice">
              <input type="checkbox" name="overwrite" /> Replace labels
            </label>
          </div>
        </details>
        <button type="submit" className="primary" aria-disabled={outcome.busy}>
          {outcome.busy ? 'Working…' : 'Import'}
        </button>
      </form>
      {outcome.error !== undefined && (
        <Notice tone="bad">
          <Prose text={outcome.error} />
        </Notice>
      )}
      {outcome.said && (
        <>
          <div role="status">
            <Blocks blocks={outcome.said} />
          </div>
          <AfterSetUp>
            <p>
              <a className="button" href={link('variants')}>
                Compare two variants
              </a>
            </p>
          </AfterSetUp>
        </>
      )}
    </>
  );
}

async function inputOf(form: FormData): Promise<Input<'import'>> {
  const text = (name: string) => String(form.get(name)).trim() || undefined;
  const list = (name: string) => text(name)?.split(/\s*,\s*/);
  const [table, catalog] = [form.get('table'), form.get('catalog')] as [File, File];
  const columns = list('columns')?.map((pair) => /^(.*?)\s*=\s*(.+)/.exec(pair)?.slice(1));
  if (columns?.includes(undefined)) throw new Error('Give "Columns" as pairs, such as id=article.');
  return {
    table: await uploadOf(table),
    catalog: catalog.name ? await uploadOf(catalog) : undefined,
    acceptFrom: text('acceptFrom') === undefined ? undefined : Number(text('acceptFrom')),
    accept: list('accept'),
    ignore: list('ignore'),
    encoding: text('encoding'),
    sheet: text('sheet'),
    columns: columns && Object.fromEntries(columns as string[][]),
    overwrite: form.has('overwrite'),
  };
}

function uploadOf(file: File): Promise<Input<'import'>['table']> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, base64: String(reader.result).replace(/^[^,]*,?/, '') });
    reader.onerror = () =>
      reject(new Error(`${file.name} cannot be read. If it has changed, choose it again.`));
    reader.readAsDataURL(file);
  });
}
