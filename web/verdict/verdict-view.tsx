import type { VerdictWithCases } from '../../src/report/verdict/opened.ts';
import { AfterSetUp } from '../set-up/after-set-up.tsx';
import { findOnServer } from '../shell/server.ts';
import { Loaded, useCall } from '../shell/use-call.tsx';
import { Command, Empty } from '../ui/notice.tsx';
import { link, type Params } from '../ui/route.ts';
import { CaseDetail } from './case-detail.tsx';
import { Verdict } from './verdict.tsx';

export function VerdictView({ params }: { params: Params }) {
  return (
    <Loaded answer={useCall('verdict', { id: params.id }, (view) => view?.id === params.id)}>
      {(view) =>
        view ? (
          <StoredVerdict key={view.id} view={view} params={params} />
        ) : (
          <AfterSetUp>
            <NoVerdict />
          </AfterSetUp>
        )
      }
    </Loaded>
  );
}

function StoredVerdict({ view, params }: { view: VerdictWithCases; params: Params }) {
  const full = useCall('fullVerdict', { id: view.id }).data ?? view;
  return (
    <Verdict
      view={{ ...view, doubt: full.doubt, next: full.next, warnings: full.warnings }}
      find={findOnServer}
      params={params}
      toAudit={
        <a className="button" href={link('audit')}>
          Open the audit
        </a>
      }
      toReview={
        <div className="actions">
          <a className="button primary" href={link('review', { id: view.id })}>
            Review the differences
          </a>
        </div>
      }
      detail={(id) => <StoredCase view={view} id={id} />}
    />
  );
}

function StoredCase({ view, id }: { view: VerdictWithCases; id: string }) {
  return (
    <Loaded answer={useCall('case', { verdict: view.id, id })}>
      {(caseView) => (
        <CaseDetail caseView={caseView} names={view}>
          {caseView.kind === 'select' && (
            <a className="button" href={link('label', { case: id })}>
              Edit labels
            </a>
          )}
        </CaseDetail>
      )}
    </Loaded>
  );
}

function NoVerdict() {
  return (
    <Empty
      icon="verdict"
      title="No verdict yet"
      text="Compare two variants to learn whether a change is really better, and which cases it moved."
    >
      <a className="button primary" href={link('variants')}>
        Choose two variants
      </a>
      <Command line="mihenk compare BASELINE CANDIDATE" />
    </Empty>
  );
}
