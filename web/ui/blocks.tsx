import type { Block, Document } from '../../src/report/document.ts';
import { Command, Notice, Prose } from './notice.tsx';

/** What the terminal says, set for the page. */
export function Blocks({ blocks }: { blocks: Document }) {
  if (blocks.length === 0) return null;
  return (
    <div className="prose">
      {blocks.map((block, index) => (
        <BlockView key={index} block={block} />
      ))}
    </div>
  );
}

function BlockView({ block }: { block: Block }) {
  switch (block.type) {
    case 'heading':
      return <h2>{block.text}</h2>;
    case 'text':
      if (block.tone === 'warning' || block.tone === 'bad')
        return (
          <Notice tone="warning">
            <Prose text={block.text} />
          </Notice>
        );
      return <p className={block.tone === 'quiet' ? 'quiet small' : undefined}>{block.text}</p>;
    case 'list':
      return (
        <ul>
          {block.items.map((item, index) => (
            <li key={index}>{item}</li>
          ))}
        </ul>
      );
    case 'table':
      return <Table {...block} />;
    case 'verbatim':
      return <pre>{block.text}</pre>;
    case 'next':
      return (
        <p className="next">
          Next
          <Command line={block.command} />
          <span className="quiet">
            <Prose text={block.why ?? ''} />
          </span>
        </p>
      );
  }
}

export function Table({ head, rows, align }: Omit<Block & { type: 'table' }, 'type'>) {
  const side = (column: number) => ((align ? align[column] === 'r' : column > 0) ? 'number' : undefined);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table scrolls, and the keyboard must reach that.
    <div className="card scrolls" tabIndex={0}>
      <table>
        {head && (
          <thead>
            <tr>
              {head.map((text, column) =>
                text === '' ? (
                  <td key={column} />
                ) : (
                  <th key={column} scope="col" className={side(column)}>
                    {text}
                  </th>
                ),
              )}
            </tr>
          </thead>
        )}
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {row.map((text, column) => (
                <td key={column} className={side(column)}>
                  {text}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
