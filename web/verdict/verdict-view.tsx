import type { VerdictView as View } from '../../src/jobs/workbench/verdict-view.ts';
import { Loaded, useCall } from '../shell/use-call.tsx';
import { Command, Empty } from '../ui/notice.tsx';
import { link, type Params } from '../ui/route.ts';
import { CaseDetail } from './case-detail.tsx';
import { Verdict } from './verdict.tsx';

export function VerdictView({ params }: { params: Params }) {
  return (
    <Loaded answer={useCall('verdict', { id: params.id })}>
      {(view) => (view ? <StoredVerdict key={view.id} view={view} params={params} /> : <NoVerdict />)}
    </Loaded>
  );
}

function StoredVerdict({ view, params }: { view: View; params: Params }) {
  const doubt = useCall('doubt', { id: view.id }).data ?? undefined;
  return (
    <Verdict
      doubt={doubt}
      view={view}
      params={params}
      toAudit={
        <a className="button" href={link('audit')}>
          Open the audit
        </a>
      }
      detail={(id) => <StoredCase view={view} id={id} />}
    />
  );
}

function StoredCase({ view, id }: { view: View; id: string }) {
  return (
    <Loaded answer={useCall('case', { verdict: view.id, id })}>
      {(found) => (
        <CaseDetail found={found} assessment={view.assessment}>
          {found.kind === 'select' && (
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
      text="Compare two variants to learn whether a change is really better, and which products it moved."
    >
      <a className="button primary" href={link('variants')}>
        Choose two variants
      </a>
      <Command line="mihenk compare BASELINE CANDIDATE" />
    </Empty>
  );
}
