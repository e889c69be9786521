import type { ReactNode } from 'react';
import { describeMissing } from '../../src/report/verdict/missing.ts';
import type { VerdictWithCases } from '../../src/report/verdict/opened.ts';
import { Badge } from '../ui/badge.tsx';
import { Blocks, Table } from '../ui/blocks.tsx';
import { Notice, Prose } from '../ui/notice.tsx';
import type { Params } from '../ui/route.ts';
import type { Find } from '../ui/use-found.ts';
import { when } from '../ui/when.ts';
import { Cases } from './cases.tsx';
import { FromTo } from './from-to.tsx';
import { Intervals } from './intervals.tsx';
import { Rates } from './rates.tsx';

interface Props {
  view: VerdictWithCases;
  params: Params;
  /** One case in full, from the server or from the report's own data. */
  detail(id: string): ReactNode;

  find: Find;
  /** The way to settle a doubtful label, where there is one. */
  toAudit?: ReactNode;
  /** The way to give the labels or grades that it needs. */
  toReview?: ReactNode;
}

/** A verdict in full, for the workbench and the report alike. */
export function Verdict({ view, params, detail, find, toAudit, toReview }: Props) {
  const { baseline, candidate, reasons, doubt, sources } = view;
  const lead = view.overall ? [view.decision, ...reasons] : reasons;
  return (
    <>
      <header className="headline">
        <p className="kicker">
          <Badge badge={view.badge} tone={view.tone} />
          <span>
            <b>{candidate}</b> against <b>{baseline}</b>
          </span>
          <span className="quiet">
            {view.scope} · {when(view.at)}
          </span>
        </p>
        <h1>{view.overall ?? view.decision}</h1>
        {lead.length > 0 && (
          <p className="lead">
            <Prose text={lead.join(' ')} />
          </p>
        )}
      </header>

      {view.warnings.map((text) => (
        <Notice tone="warning" key={text}>
          <Prose text={text} />
        </Notice>
      ))}
      {view.awaitsReview && toReview}
      {view.rescored && <Notice>{view.rescored}</Notice>}
      {doubt && (
        <Notice tone="warning" actions={toAudit}>
          <b>The labels may be to blame.</b> {doubt}
        </Notice>
      )}

      {view.changes.length > 0 && (
        <section className="card" aria-label="Results">
          <Intervals rows={view.changes} />
          {view.rates && <Rates {...view.rates} />}
          <dl className="figures">
            {view.headlines.map((figure) => (
              <div key={figure.label}>
                <dt className="sentence-case">{figure.label}</dt>
                <dd>
                  <FromTo from={figure.baseline} to={figure.candidate} />
                  {figure.of && <span className="quiet small"> of {figure.of}</span>}
                </dd>
              </div>
            ))}
          </dl>
        </section>
      )}

      <Blocks blocks={[...view.tables, ...view.unusable, ...view.ranking]} />
      <div className="afterword">
        <details>
          <summary>All figures</summary>
          <Table
            head={['', baseline, candidate]}
            rows={[['source', sources.baseline, sources.candidate], ...view.figures]}
          />
        </details>
        <Blocks blocks={view.next} />
      </div>

      {view.cases.length > 0 && <Cases view={view} params={params} find={find} detail={detail} />}
      <Blocks blocks={[...describeMissing(view.missing), ...view.footnotes]} />
    </>
  );
}
