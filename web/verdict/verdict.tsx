import type { ReactNode } from 'react';
import type { VerdictView } from '../../src/jobs/workbench/verdict-view.ts';
import { describeTargets, nextStep } from '../../src/report/measure/comparison.ts';
import { describeFootnotes, describeUnusable, summaryRows } from '../../src/report/measure/summary.ts';
import { scopeOf, VERDICT_LOOKS, verdictSentences } from '../../src/report/measure/verdict-words.ts';
import { amount } from '../../src/report/numbers.ts';
import type { Summary } from '../../src/score/summary.ts';
import { countUnusable } from '../../src/score/unusable.ts';
import { grouped } from '../../src/text/phrases.ts';
import type { Assessment } from '../../src/verdict/assess.ts';
import { Badge } from '../ui/badge.tsx';
import { Blocks, Table } from '../ui/blocks.tsx';
import { Notice } from '../ui/notice.tsx';
import type { Params } from '../ui/route.ts';
import { when } from '../ui/when.ts';
import { Cases } from './cases.tsx';
import { FromTo } from './from-to.tsx';
import { Intervals } from './intervals.tsx';

interface Props {
  view: VerdictView;
  params: Params;
  /** One case in full, from the server or from the report's own data. */
  detail(id: string): ReactNode;
  doubt?: string;
  /** The way to settle a doubtful label, where there is one. */
  toAudit?: ReactNode;
}

/** A verdict in full, for the workbench and the report alike. */
export function Verdict({ view, params, detail, doubt, toAudit }: Props) {
  const { assessment, recorded, holdoutCases } = view;
  const { baseline, candidate, verdict } = assessment;
  const [decision, ...more] = verdictSentences(assessment);
  return (
    <>
      <header className="headline">
        <p className="kicker">
          <Badge outcome={assessment} />
          <span>
            <b>{candidate.variant}</b> against <b>{baseline.variant}</b>
          </span>
          <span className="quiet">
            {scopeOf(assessment)} · {when(view.at)}
          </span>
        </p>
        <h1>{decision}</h1>
        {more.length > 0 && <p className="lead">{more.join(' ')}</p>}
      </header>
      {recorded && (
        <Notice>
          The labels have changed since this comparison, so its stored replies were scored again.{' '}
          {recorded === verdict
            ? 'The verdict stands.'
            : `It was recorded as ${VERDICT_LOOKS[recorded].badge}.`}
        </Notice>
      )}
      {doubt && (
        <Notice tone="warning" actions={toAudit}>
          <b>The labels may be to blame.</b> {doubt}
        </Notice>
      )}
      <section className="card" aria-label="Results">
        <Intervals assessment={assessment} />
        <Figures assessment={assessment} />
      </section>
      <Blocks
        blocks={[
          ...describeTargets(assessment),
          ...describeUnusable(baseline),
          ...describeUnusable(candidate),
        ]}
      />
      <div className="afterword">
        <details>
          <summary>All figures</summary>
          <Table
            head={['', baseline.variant, candidate.variant]}
            rows={[['source', baseline.source, candidate.source], ...summaryRows([baseline, candidate])]}
          />
        </details>
        <Blocks blocks={nextStep({ ...assessment, holdoutCases, doubt })} />
      </div>
      <Cases view={view} params={params} detail={detail} />
      <Blocks blocks={describeFootnotes([baseline, candidate], [])} />
    </>
  );
}

const FIGURES: [name: string, read: (summary: Summary) => number | null][] = [
  ['Cases passed', (summary) => summary.casesPassed],
  ['Overpaid cases', (summary) => summary.overpaidCases],
  ['Wrong picks', (summary) => summary.wrongPicks],
  ['Unusable replies', countUnusable],
];

function Figures({ assessment: { baseline, candidate } }: { assessment: Assessment }) {
  return (
    <dl className="figures">
      {FIGURES.map(([name, read], index) => {
        const [from, to] = [read(baseline), read(candidate)];
        if (from === null || to === null) return null;
        return (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              <FromTo from={amount(from)} to={amount(to)} />
              {index === 0 && <span className="quiet small"> of {grouped(baseline.cases)}</span>}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}
