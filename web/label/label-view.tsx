import { type ReactNode, useEffect, useMemo } from 'react';
import { count, grouped } from '../../src/text/phrases.ts';
import { Failure, Loading } from '../shell/use-call.tsx';
import { isChord, useKeys } from '../ui/keys.ts';
import { Command, Empty } from '../ui/notice.tsx';
import { link, type Params, replaceRoute } from '../ui/route.ts';
import { fetchAhead, reload, type TermRow, undo, useLabelling } from './labelling.ts';
import { PoliciesNotice } from './policies-notice.tsx';
import { Term } from './term.tsx';
import { Terms } from './terms.tsx';

const AHEAD = 30;

const goTo = (id: string | undefined) => replaceRoute(link('label', { case: id }));

export function LabelView({ params }: { params: Params }) {
  const { rows, unreadable } = useLabelling();
  useEffect(() => {
    reload();
    addEventListener('focus', reload);
    return () => removeEventListener('focus', reload);
  }, []);
  if (unreadable !== undefined) return <Failure message={unreadable} retry={reload} />;
  if (!rows) return <Loading />;
  if (rows.length > 0) return <Labelling rows={rows} id={params.case} />;
  return (
    <Empty
      icon="label"
      title="No products to label"
      text="Labels are given to the products that a search found. Freeze them from your search, or import a table."
    >
      <Command line="mihenk freeze --help" />
      <Command line="mihenk import FILE" />
    </Empty>
  );
}

function Labelling({ rows, id }: { rows: TermRow[]; id: string | undefined }) {
  const { questions, steps } = useLabelling();
  const place = rows.findIndex((row) => row.case === id);
  // Open terms from here on, and then those before; with none left, simply the next ones.
  const { open, ahead } = useMemo(() => {
    const after = rows.slice(place + 1);
    const open = [...after, ...rows.slice(0, Math.max(0, place))].filter(({ status }) => status === 'open');
    const ahead = [
      rows[place],
      after[0],
      rows[place - 1],
      ...(open.length > 0 ? open : after).slice(0, AHEAD),
    ];
    return { open, ahead: [...new Set(ahead.flatMap((row) => row?.case ?? []))] };
  }, [rows, place]);
  useEffect(() => fetchAhead(ahead), [ahead]);
  const first = id === undefined ? open[0]?.case : undefined;
  useEffect(() => {
    if (first !== undefined) goTo(first);
  }, [first]);

  const takeBack = () => goTo(undo() ?? id);
  useKeys((event) => {
    const { key, ctrlKey, metaKey, shiftKey } = event;
    const by = isChord(event) ? undefined : { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (by) goTo(rows[place + by]?.case ?? id);
    else if (key === 'Backspace' || (key.toLowerCase() === 'z' && (ctrlKey || metaKey) && !shiftKey)) {
      if (!event.repeat) takeBack();
    } else return false;
    return true;
  });

  const question = place < 0 ? undefined : questions.get(id as string);
  const undoButton = (
    <button type="button" className="plain" aria-disabled={steps.length === 0} onClick={takeBack}>
      Undo <kbd>⌫</kbd>
    </button>
  );
  // Someone who is revisiting answered terms goes on through them.
  const moveOn = () =>
    goTo((question?.status === 'answered' && open.length === 0 ? rows[place + 1] : open[0])?.case);
  return (
    <div className="labelling">
      <div className="question">
        {question ? (
          <Term key={id} question={question} moveOn={moveOn}>
            {undoButton}
          </Term>
        ) : place >= 0 || first !== undefined ? (
          <Loading />
        ) : id === undefined ? (
          <Done rows={rows}>{steps.length > 0 && undoButton}</Done>
        ) : (
          <Empty icon="info" title="There is no such term" text={`The set has no products for "${id}".`} />
        )}
      </div>
      <Terms rows={rows} current={id}>
        <PoliciesNotice />
      </Terms>
    </div>
  );
}

function Done({ rows, children }: { rows: TermRow[]; children: ReactNode }) {
  const skipped = rows.filter(({ status }) => status === 'skipped');
  const ungrouped = rows.filter(({ status }) => status === 'ungrouped');
  if (ungrouped.length > 0) {
    const text = `${count(ungrouped.length, 'term has', 'terms have')} no groups yet. Grouping lets one key decide many products.`;
    return (
      <Empty icon="label" title="Group the products first" text={text}>
        <Command line="mihenk group" />
        {children}
      </Empty>
    );
  }
  const [next] = skipped.length > 0 ? skipped : rows;
  return (
    <Empty
      icon="check"
      title={skipped.length > 0 ? 'Only skipped terms are left' : 'Every term is labelled'}
      text="The audit looks for answers that disagree with one another, and says whether the verdict rests on them."
    >
      <a className="button primary" href={link('audit')}>
        Audit the labels
      </a>
      <a className="button" href={link('label', { case: next?.case })}>
        {skipped.length > 0 ? `See the ${grouped(skipped.length)} skipped` : 'Look through them'}
      </a>
      {children}
    </Empty>
  );
}
