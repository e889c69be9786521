import { type ReactNode, useEffect, useMemo } from 'react';
import { count, grouped } from '../../src/text/phrases.ts';
import { AfterSetUp, Step } from '../set-up/after-set-up.tsx';
import { Failure, Loading, onRefresh } from '../shell/use-call.tsx';
import { isChord, isUndoKey, useKeys } from '../ui/keys.ts';
import { Empty } from '../ui/notice.tsx';
import { link, type Params, replaceRoute } from '../ui/route.ts';
import { fetchAhead, reload, type TermRow, undo, useLabelling } from './labelling.ts';
import { PoliciesNotice } from './policies-notice.tsx';
import { Term, UndoButton } from './term.tsx';
import { Terms } from './terms.tsx';

const AHEAD = 30;

const goTo = (id: string | undefined) => replaceRoute(link('label', { case: id }));

export function LabelView({ params }: { params: Params }) {
  const { rows, unreadable } = useLabelling();
  useEffect(() => {
    reload();
    return onRefresh(reload);
  }, []);
  const failure = unreadable !== undefined && <Failure message={unreadable} retry={reload} />;
  if (!rows) return failure || <Loading />;
  if (rows.length > 0) return <Labelling rows={rows} id={params.case} waiting={failure || <Loading />} />;
  return (
    <AfterSetUp needs="import">
      <Empty
        icon="label"
        title="No products to label"
        text="This set's cases have checks, which come from a table. Change them there, and import it again."
      >
        <a className="button" href={link('import')}>
          Import a table
        </a>
      </Empty>
    </AfterSetUp>
  );
}

/** Questions that are here already can be answered while the server is away. `waiting` stands in for any other. */
function Labelling({ rows, id, waiting }: { rows: TermRow[]; id: string | undefined; waiting: ReactNode }) {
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

  const question = place < 0 ? undefined : questions.get(id as string);
  const takeBack = () => goTo(undo() ?? id);
  useKeys((event) => {
    const { key } = event;
    const by = isChord(event) ? undefined : { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (by) goTo(rows[place + by]?.case ?? id);
    else if (!question && (key === 'Backspace' || isUndoKey(event))) {
      if (!event.repeat) takeBack();
    } else return false;
    return true;
  });

  // Someone who is revisiting answered terms goes on through them.
  const moveOn = () =>
    goTo((question?.status === 'answered' && open.length === 0 ? rows[place + 1] : open[0])?.case);
  return (
    <div className="labelling">
      {/* The second half of a double click would land on the next term. */}
      <div
        className="question"
        onClickCapture={(event) => {
          if (event.detail < 2 || !(event.target as Element).closest('.save-bar, .empty')) return;
          event.stopPropagation();
          event.preventDefault();
        }}
      >
        {question ? (
          <Term key={id} question={question} moveOn={moveOn} undoLast={takeBack} />
        ) : place >= 0 || first !== undefined ? (
          waiting
        ) : id === undefined ? (
          <Done rows={rows}>{steps.length > 0 && <UndoButton possible onClick={takeBack} />}</Done>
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
    return (
      <Step step="group">
        <a className="button" href={link('label', { case: ungrouped[0]?.case })}>
          Label {count(ungrouped.length, 'term')} product by product
        </a>
        {children}
      </Step>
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
