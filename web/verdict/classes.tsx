import { useState } from 'react';
import { amount } from '../../src/report/numbers.ts';
import { type ClassTotals, confusionsOf, NO_CLASS } from '../../src/tasks/answer/class-totals.ts';
import { grouped, percent } from '../../src/text/phrases.ts';
import { SIDES, type Sides } from '../../src/verdict/pairs.ts';
import { Table } from '../ui/blocks.tsx';
import { Segments } from '../ui/controls.tsx';

/** One cell of a side's confusion matrix. */
export interface Confusion {
  side: keyof Sides<unknown>;
  expected: string;
  given: string;
}

/** Beyond this, the matrix has the classes that are confused most. */
const MOST_CLASSES = 24;

export function Classes(props: {
  totals: Sides<ClassTotals>;
  names: Sides<string>;
  chosen?: Confusion;
  onChoose(cell: Confusion): void;
}) {
  const { totals, names, chosen, onChoose } = props;
  const [side, setSide] = useState<Confusion['side']>('candidate');
  const { confusion = {}, classes = [] } = totals[side];
  const confused = new Set(confusionsOf(totals[side]).flatMap(({ expected, given }) => [expected, given]));
  const all = classes.map(({ name }) => name);
  const shown =
    all.length > MOST_CLASSES
      ? [...confused]
          .filter((name) => name !== NO_CLASS)
          .slice(0, MOST_CLASSES)
          .sort()
      : all;
  const columns = confused.has(NO_CLASS) ? [...shown, NO_CLASS] : shown;
  const before = new Map(totals.baseline.classes?.map((each) => [each.name, each]));
  const rows = (totals.candidate.classes ?? []).map((after) => [
    after.name,
    grouped(after.cases),
    ...(['precision', 'recall'] as const).map(
      (figure) => `${percent(before.get(after.name)?.[figure] ?? 0, 1)} → ${percent(after[figure], 1)}`,
    ),
  ]);
  const cell = (expected: string, given: string) => {
    const cases = new Map(Object.entries(confusion[expected] ?? {})).get(given);
    const isChosen = chosen?.side === side && chosen.expected === expected && chosen.given === given;
    return (
      cases && (
        <button
          type="button"
          className={expected === given ? 'right' : 'wrong'}
          aria-pressed={isChosen}
          title={`${expected}, taken for ${given}`}
          aria-label={`${expected}, taken for ${given}: ${amount(cases)}`}
          onClick={() => onChoose({ side, expected, given })}
        >
          {amount(cases)}
        </button>
      )
    );
  };
  return (
    <section className="classes">
      <div className="section-head">
        <div>
          <h2>Confusion matrix</h2>
          <p className="quiet small">
            A row is the right class, and a column the one given. Choose a cell to list its cases.
            {shown.length < all.length &&
              ` These are the ${shown.length} most confused of ${all.length} classes.`}
          </p>
        </div>
        <Segments
          label="Whose matrix"
          choices={SIDES.map((value) => ({ value, text: names[value] }))}
          value={side}
          onChange={setSide}
        />
      </div>
      <div className="card scrolls">
        <table className="matrix">
          <thead>
            <tr>
              <td />
              {columns.map((name) => (
                <th scope="col" key={name}>
                  <span>{name}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((expected) => (
              <tr key={expected}>
                <th scope="row">{expected}</th>
                {columns.map((given) => (
                  <td key={given}>{cell(expected, given)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <details>
        <summary>Precision and recall of each class</summary>
        <Table head={['Class', 'Cases', 'Precision', 'Recall']} rows={rows} />
      </details>
    </section>
  );
}
