import { useState } from 'react';
import type { Label } from '../../src/cases/case.ts';
import { stakeWords } from '../../src/features/audit/words.ts';
import type { FindingView } from '../../src/search/audit/for-page.ts';
import type { CaseSubject, Choice, FindingKind } from '../../src/tasks/common/finding.ts';
import { count, examples, grouped } from '../../src/text/phrases.ts';
import { Icon } from '../ui/icon.tsx';
import { LabelMark } from '../ui/label-mark.tsx';
import { link } from '../ui/route.ts';
import type { Work } from './answers.ts';

/** Does the work, and says `text` once it is saved. */
export type Settle = (text: string, work: Work) => void;

const KINDS: Record<FindingKind, string> = {
  dissent: 'Against the other cases',
  blanket: 'One label throughout',
  buried: 'Never asked',
  twins: 'Alike, labelled apart',
  duplicates: 'Near-duplicate cases',
  contradicted: 'Contradicted by the variants',
  misclassed: 'Perhaps another class',
};

const PRODUCTS_SHOWN = 5;

export function FindingCard({
  rank,
  finding,
  settle,
}: {
  rank: number;
  finding: FindingView;
  settle: Settle;
}) {
  const { id, kind, text, cases, products, choices, decisive, ask, term, facet = '' } = finding;
  const choose = (choice: Choice) =>
    settle(`Saved for ${examples(cases, 2)}: ${choice.text.replace(/^./, (first) => first.toLowerCase())}.`, {
      name: 'settle',
      input: { id, choice: choice.id },
    });
  const answer = (asked: FindingView['ask'][number], label: Label) =>
    settle(`Saved: "${asked.case}" ${label}s ${facet} products.`, {
      name: 'answerFacet',
      input: { ...asked, facet, label },
    });

  return (
    <li className="card finding-card" tabIndex={-1}>
      <p className="kicker">
        <span className="letter">{rank}</span>
        <span className="quiet">{KINDS[kind]}</span>
        {decisive && (
          <span className="tag warning">
            <Icon name="verdict" /> The verdict rests on this
          </span>
        )}
      </p>
      <h2>{text}</h2>
      {ask.length === 0 && <Products products={products} withCase={cases.length > 1} />}
      {ask.map((asked) => (
        <div className="ask" key={asked.case}>
          <div>
            <p>
              Do these belong under{' '}
              <a href={link('label', { case: asked.case })}>
                <b>{asked.case}</b>
              </a>
              ?
            </p>
            <p className="quiet small">
              {products.flatMap((product) => (product.case === asked.case ? product.name : [])).join(' · ')}
            </p>
          </div>
          <div className="actions">
            {(['accept', 'reject'] as const).map((label) => (
              <button type="button" key={label} onClick={() => answer(asked, label)}>
                <Icon name={label === 'accept' ? 'check' : 'cross'} />
                <span className="sentence-case">{label}</span>
                <span className="unseen"> under {asked.case}</span>
              </button>
            ))}
          </div>
        </div>
      ))}
      {ask.length > 0 && cases.length > ask.length && (
        <p className="quiet small">
          {count(cases.length - ask.length, 'more case follows', 'more cases follow')}.
        </p>
      )}
      <div className="actions">
        {choices.map((choice) => (
          <button
            type="button"
            key={choice.id}
            className={choice.id === 'leave' ? undefined : 'strong'}
            onClick={() => choose(choice)}
          >
            {choice.text}
          </button>
        ))}
        {term !== undefined && (
          <a className="button plain" href={link('label', { case: term })}>
            Open the term
          </a>
        )}
        <span className="quiet small stake">{stakeWords(finding)}</span>
      </div>
    </li>
  );
}

function Products({ products, withCase }: { products: CaseSubject[]; withCase: boolean }) {
  const [most, setMost] = useState(products.length > PRODUCTS_SHOWN + 1 ? PRODUCTS_SHOWN : products.length);
  if (products.length === 0) return null;
  return (
    <ul className="products">
      {products.slice(0, most).map(({ case: id, id: product, name, price, label }) => (
        <li key={`${id} ${product}`}>
          <span>
            {name} {withCase && <span className="tag">{id}</span>}
          </span>
          <span className="number quiet">{price !== undefined && grouped(price, 2)}</span>
          <LabelMark label={label} />
        </li>
      ))}
      {products.length > most && (
        <li>
          <button type="button" className="plain small" onClick={() => setMost(most + 100)}>
            and {grouped(products.length - most)} more
          </button>
        </li>
      )}
    </ul>
  );
}
