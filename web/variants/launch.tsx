import { type SubmitEvent, useEffect, useState } from 'react';
import { messageOf } from '../../src/errors.ts';
import { price } from '../../src/report/numbers.ts';
import type { Running } from '../../src/server/running.ts';
import { count, dollars, grouped } from '../../src/text/phrases.ts';
import type { Sides } from '../../src/verdict/pairs.ts';
import { call, type Input, type Output } from '../shell/server.ts';
import { Notice, Prose } from '../ui/notice.tsx';

const QUESTIONS: [text: string, options: Pick<Input<'start'>, 'require' | 'for'>][] = [
  ['Is it better?', {}],
  ['Did it break anything?', { require: 'no-harm' }],
  ['Is it shown to be worse?', { require: 'not-worse' }],
  ['Is it as good, and cheaper?', { for: 'cost' }],
  ['Is it as good, and faster?', { for: 'latency' }],
];

/** Starts a comparison in two steps: its price, and only then the calls. */
export function Launch(props: {
  names: Sides<string>;
  limit: number;
  last?: Running['options'];
  onStart(running: Running): void;
}) {
  const { names, limit, last, onStart } = props;
  const [form, setForm] = useState({
    question: String(
      Math.max(
        0,
        QUESTIONS.findIndex(([, asks]) => asks.require === last?.require && asks.for === last?.for),
      ),
    ),
    repeats: String(last?.repeats ?? ''),
    maxCost: String(last?.maxCost ?? ''),
  });
  const [quote, setQuote] = useState<{ key: string; estimate?: Output<'estimate'>; error?: string }>();
  const [waiting, setWaiting] = useState(false);
  const options: Input<'start'> = {
    ...names,
    ...QUESTIONS[Number(form.question)]?.[1],
    repeats: form.repeats ? Number(form.repeats) : undefined,
    maxCost: form.maxCost ? Number(form.maxCost) : undefined,
  };
  const key = JSON.stringify(options);
  const { estimate, error } = quote?.key === key ? quote : {};
  useEffect(() => {
    // Coming back from elsewhere, the prompts or the model may have been edited.
    const expire = () => setQuote(undefined);
    addEventListener('focus', expire);
    return () => removeEventListener('focus', expire);
  }, []);

  const submit = async (event: SubmitEvent) => {
    event.preventDefault();
    if (waiting) return;
    setWaiting(true);
    try {
      if (estimate) onStart(await call('start', options));
      setQuote(estimate ? undefined : { key, estimate: await call('estimate', options) });
    } catch (failure) {
      setQuote({ key, error: messageOf(failure) });
    }
    setWaiting(false);
  };
  const bound = (name: keyof typeof form) => ({
    value: form[name],
    onChange: ({ target }: { target: { value: string } }) => setForm({ ...form, [name]: target.value }),
  });

  return (
    <form className="card panel" onSubmit={submit}>
      <h2>Compare them</h2>
      <label className="field">
        Question
        <select {...bound('question')}>
          {QUESTIONS.map(([text], index) => (
            <option key={text} value={index}>
              {text}
            </option>
          ))}
        </select>
      </label>
      <div className="fields">
        <label className="field">
          Repeats
          <input type="number" min="1" placeholder="as needed" {...bound('repeats')} />
        </label>
        <label className="field">
          Stop at, in US$
          <input type="number" min="0" step="any" placeholder={String(limit)} {...bound('maxCost')} />
        </label>
      </div>
      <div aria-live="polite" className="stack">
        {estimate && <Quote estimate={estimate} limit={options.maxCost ?? limit} />}
        {error !== undefined && (
          <Notice tone="bad">
            <Prose text={error} />
          </Notice>
        )}
      </div>
      <button type="submit" className="primary" aria-disabled={waiting}>
        {waiting ? 'Working…' : estimate ? 'Start the comparison' : 'Show the price'}
      </button>
    </form>
  );
}

function Quote({ estimate, limit }: { estimate: Output<'estimate'>; limit: number }) {
  const { cost, calls, most = estimate, cases, repeats, tokens, notes, warnings } = estimate;
  const cautions = [
    ...warnings,
    ...((most.cost ?? 0) > limit
      ? [
          `That ${(cost ?? 0) > limit ? 'is' : 'may be'} over the limit of ${dollars(limit)}, at which it will stop.`,
        ]
      : []),
  ];
  return (
    <>
      <div className="quote">
        <p className="price">
          {most.calls === 0
            ? 'Every reply is stored'
            : most.cost === 0
              ? 'Free'
              : most.cost === null
                ? 'Price unknown'
                : most.cost > (cost ?? 0)
                  ? `About ${price(cost)}, at most ${price(most.cost)}`
                  : `About ${price(cost)}`}
        </p>
        <p className="small">
          {count(calls, 'new call')} for {count(cases, 'case')} × {count(repeats, 'repeat')}
          {calls > 0 && `, with about ${grouped(tokens.input + tokens.output)} tokens`}.
          {most.calls > calls && <b> At the very most, {count(most.calls, 'new call')}.</b>}
        </p>
        <p className="quiet small">{notes.join(' ')}</p>
      </div>
      {cautions.map((text) => (
        <Notice tone="warning" key={text}>
          <Prose text={text} />
        </Notice>
      ))}
    </>
  );
}
