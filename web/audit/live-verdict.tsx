import { useCall } from '../shell/use-call.tsx';
import { Badge } from '../ui/badge.tsx';
import { link } from '../ui/route.ts';
import { FromTo } from '../verdict/from-to.tsx';

/** The latest verdict, scored again from its stored replies whenever a label changes. */
export function LiveVerdict({ id }: { id: string }) {
  const view = useCall('fullVerdict', { id }).data;
  return (
    <div className="card live-verdict" role="status">
      {view && (
        <>
          <Badge badge={view.badge} tone={view.tone} />
          <a href={link('verdict')}>{view.decision}</a>
          {view.changes.slice(0, view.measures.length).map(({ label, baseline = '', candidate = '' }) => (
            <span className="live-figure" key={label}>
              <span className="quiet small sentence-case">{label}</span>
              <FromTo from={baseline} to={candidate} />
            </span>
          ))}
          {view.warnings.map((text) => (
            <p className="mark warning small" key={text}>
              {text}
            </p>
          ))}{' '}
        </>
      )}
    </div>
  );
}
