import { Component, type ComponentType, lazy, type ReactNode, Suspense, useEffect, useRef } from 'react';
import { messageOf } from '../../src/errors.ts';
import { AuditView } from '../audit/audit-view.tsx';
import { HoldoutView } from '../holdout/holdout-view.tsx';
import { LabelView } from '../label/label-view.tsx';
import { SaveTrouble } from '../label/save-trouble.tsx';
import { ReviewView } from '../review/review-view.tsx';
import { ImportView } from '../set-up/import-view.tsx';
import { Brand, Icon, type IconName } from '../ui/icon.tsx';
import { Empty } from '../ui/notice.tsx';
import { link, type Params, useRoute } from '../ui/route.ts';
import { VariantsView } from '../variants/variants-view.tsx';
import { VerdictView } from '../verdict/verdict-view.tsx';
import { Failure, Loading, useCall } from './use-call.tsx';

// The two views with charts bring the plotting library, so they load when opened.
const SweepsView = lazy(async () => ({ default: (await import('../sweeps/sweeps-view.tsx')).SweepsView }));
const HistoryView = lazy(async () => ({
  default: (await import('../history/history-view.tsx')).HistoryView,
}));

const VIEWS: { name: IconName; title: string; View: ComponentType<{ params: Params }> }[] = [
  { name: 'verdict', title: 'Verdict', View: VerdictView },
  { name: 'review', title: 'Review', View: ReviewView },
  { name: 'label', title: 'Label', View: LabelView },
  { name: 'audit', title: 'Audit', View: AuditView },
  { name: 'variants', title: 'Variants', View: VariantsView },
  { name: 'sweeps', title: 'Sweeps', View: SweepsView },
  { name: 'history', title: 'History', View: HistoryView },
  { name: 'holdout', title: 'Holdout', View: HoldoutView },
  { name: 'import', title: 'Import', View: ImportView },
];

export function App() {
  const { view, params } = useRoute();
  const project = useCall('project', {}).data;
  const current = VIEWS.find(({ name }) => name === view);
  const main = useRef<HTMLElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each view starts at its top, with the keyboard in it.
  useEffect(() => {
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [view]);

  return (
    <div className="shell">
      <title>{[current?.title, project?.name, 'mihenk'].filter(Boolean).join(' · ')}</title>
      <header className="side">
        <div className="side-head">
          <Brand />
          <span className="project">{project?.name}</span>
        </div>
        <nav aria-label="Views">
          {VIEWS.map(({ name, title }) => (
            <a key={name} href={link(name)} aria-current={name === view ? 'page' : undefined}>
              <Icon name={name} />
              {title}
            </a>
          ))}
        </nav>
      </header>
      <main className="page" ref={main} tabIndex={-1}>
        <SaveTrouble />
        <Boundary key={view}>
          <Suspense fallback={<Loading />}>
            {current ? <current.View params={params} /> : <NoSuchView />}
          </Suspense>
        </Boundary>
      </main>
    </div>
  );
}

function NoSuchView() {
  return (
    <Empty icon="info" title="There is no such view" text="The address may be mistyped.">
      <a className="button" href={link('verdict')}>
        Go to the verdict
      </a>
    </Empty>
  );
}

/** Keeps a view that fails to load or draw from blanking the page. */
class Boundary extends Component<{ children: ReactNode }, { message?: string }> {
  override state: { message?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    return { message: messageOf(error) };
  }

  override render() {
    const { message } = this.state;
    return message === undefined ? (
      this.props.children
    ) : (
      <Failure message={message} retry={() => location.reload()} />
    );
  }
}
