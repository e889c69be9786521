import { useEffect, useState } from 'react';
import { messageOf } from '../../src/errors.ts';
import type { ReviewQuestion } from '../../src/features/review/questions.ts';
import { askingWords, doneWords, leftWords } from '../../src/features/review/words.ts';
import { compareCommand } from '../../src/report/verdict/phrases.ts';
import { count } from '../../src/text/phrases.ts';
import { AfterSetUp } from '../set-up/after-set-up.tsx';
import { call, type Output } from '../shell/server.ts';
import { Failure, Loading } from '../shell/use-call.tsx';
import { isChord, isUndoKey, useKeys } from '../ui/keys.ts';
import { Command, Empty, Notice } from '../ui/notice.tsx';
import { link, type Params } from '../ui/route.ts';
import { discard, give, send, useUnsaved } from './unsaved.ts';

type State = NonNullable<Output<'review'>>;

/** The questions on the page never change under the reader: the next lot is fetched once this one is answered and saved. */
export function ReviewView({ params: { id } }: { params: Params }) {
  const [state, setState] = useState<State | null>();
  const [due, setDue] = useState<ReviewQuestion[]>([]);
  const [given, setGiven] = useState<ReviewQuestion[][]>([]);
  const [failure, setFailure] = useState<string>();
  const [isStale, setStale] = useState(true);
  const { waiting, problem, notice } = useUnsaved();

  useEffect(() => void send(), []);
  const wantsMore = isStale && due.length === 0 && waiting === 0 && failure === undefined;
  const verdict = id ?? state?.verdict;
  useEffect(() => {
    if (!wantsMore) return;
    let isWanted = true;
    call('review', { id: verdict }).then(
      (next) => {
        if (!isWanted) return;
        setState(next);
        setDue(next?.questions ?? []);
        setStale(false);
      },
      (error) => isWanted && setFailure(messageOf(error)),
    );
    return () => {
      isWanted = false;
    };
  }, [wantsMore, verdict]);

  const [question] = due;
  const answer = (label: 'accept' | 'reject') => {
    if (!state || !question) return;
    const isDone = (other: ReviewQuestion) =>
      other === question || (question.isClass && label === 'accept' && other.case === question.case);
    give({ verdict: state.verdict, case: question.case, id: question.id, label });
    setGiven([...given, due.filter(isDone)]);
    setDue(due.filter((other) => !isDone(other)));
    setStale(true);
  };
  const undo = () => {
    const last = given.at(-1);
    if (!state || !last?.[0]) return;
    give({ verdict: state.verdict, case: last[0].case, id: last[0].id, label: null });
    setGiven(given.slice(0, -1));
    setDue([...last, ...due]);
    setStale(true);
  };
  useKeys((event) => {
    const act = isUndoKey(event)
      ? undo
      : isChord(event)
        ? undefined
        : { y: () => answer('accept'), n: () => answer('reject'), u: undo }[event.key.toLowerCase()];
    // A key that is held down would answer questions that nobody has read.
    if (!event.repeat) act?.();
    return act !== undefined;
  });

  const undoButton = (
    <button type="button" disabled={given.length === 0} onClick={(event) => event.detail < 2 && undo()}>
      Undo <kbd>U</kbd>
    </button>
  );
  return (
    <div className="review">
      {problem && (
        <Notice
          tone="bad"
          actions={
            <>
              <button type="button" onClick={send}>
                Try again
              </button>
              <button type="button" onClick={discard}>
                Discard
              </button>
            </>
          }
        >
          {count(waiting, 'answer is', 'answers are')} not saved yet, and kept in this browser. {problem}
        </Notice>
      )}
      {notice && <Notice tone="warning">{notice}</Notice>}
      {failure !== undefined ? (
        <Failure message={failure} retry={() => setFailure(undefined)} />
      ) : state && question ? (
        <>
          <p className="quiet small" role="status">
            {leftWords(due.length, due.length + state.most - state.questions.length)} ·{' '}
            {waiting > 0
              ? 'Saving…'
              : given.length > 0
                ? 'Saved'
                : 'Nothing here shows which variant said what'}
          </p>
          <progress
            aria-label="Answered before the next look"
            max={Math.max(state.questions.length, due.length)}
            value={Math.max(0, state.questions.length - due.length)}
          />
          <Question question={question} key={`${question.case} ${question.id}`} />
          <div className="actions">
            <button
              type="button"
              className="primary"
              onClick={(event) => event.detail < 2 && answer('accept')}
            >
              Yes <kbd>Y</kbd>
            </button>
            <button
              type="button"
              className="primary"
              onClick={(event) => event.detail < 2 && answer('reject')}
            >
              No <kbd>N</kbd>
            </button>
            {undoButton}
          </div>
        </>
      ) : isStale || state === undefined ? (
        !problem && <Loading />
      ) : state === null ? (
        <AfterSetUp>
          <Empty
            icon="review"
            title="Nothing to review yet"
            text="Compare two variants first. That needs no labels: you are then asked only about what they do differently."
          >
            <a className="button primary" href={link('variants')}>
              Choose two variants
            </a>
          </Empty>
        </AfterSetUp>
      ) : state.needsCalls ? (
        <Empty
          icon="variants"
          title="More replies are needed"
          text="With these answers the comparison is worth going on with. Run it again, then come back."
        >
          <Command line={`mihenk ${compareCommand([state.baseline, state.candidate], state.plan)}`} />
          {undoButton}
        </Empty>
      ) : (
        <Empty
          icon="check"
          title={doneWords(state)}
          text="Your answers are in the set, so the next comparison asks for fewer."
        >
          <a className="button primary" href={link('verdict', { id: state.verdict })}>
            See the verdict
          </a>
          {undoButton}
        </Empty>
      )}
    </div>
  );
}

function Question({ question }: { question: ReviewQuestion }) {
  const { query, context, reference, name, details, output } = question;
  return (
    <section className="replies" aria-live="polite">
      <h1 className="title">{query}</h1>
      {context !== undefined && <pre data-name="Context">{context}</pre>}
      {reference !== undefined && <pre data-name="Reference">{reference}</pre>}
      <div className="card asked">
        <h2 className="quiet small">{askingWords(question)}</h2>
        <p>{output ?? name}</p>
        {details && <p className="quiet small">{details}</p>}
      </div>
    </section>
  );
}
