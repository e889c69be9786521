import { turnText } from '../../src/models/model.ts';
import type { SideView } from '../../src/report/verdict/case-view.ts';
import { Icon } from '../ui/icon.tsx';

/** What one variant was sent and what it answered, exactly. Repeats with the same reply stand together. */
export function Replies({ name, side: { requests, replies } }: { name: string; side: SideView }) {
  const alike = new Map<string, { reply: SideView['replies'][number]; repeats: number[] }>();
  for (const [index, reply] of replies.entries()) {
    const key = JSON.stringify(reply);
    alike.set(key, { reply, repeats: [...(alike.get(key)?.repeats ?? []), index + 1] });
  }
  const recorded = replies.every(({ texts }) => texts.length === 0) && !replies[0]?.note;
  return (
    <section className="replies">
      <h3>Replies of {name}</h3>
      {requests.map(({ system, prompt, messages }, index) => (
        <details key={index}>
          <summary>{requests.length > 1 ? `Prompt ${index + 1}` : 'The prompt'}</summary>
          {system !== undefined && <pre data-name="System">{system}</pre>}
          {messages?.map((turn, at) => (
            <pre key={at} data-name={turn.role.replace(/^./, (first) => first.toUpperCase())}>
              {turnText(turn)}
            </pre>
          )) ?? <pre data-name={system === undefined ? undefined : 'User'}>{prompt}</pre>}
        </details>
      ))}
      {recorded ? (
        <p className="quiet small">These are recorded decisions, with no prompt or reply.</p>
      ) : (
        [...alike.values()].map(({ reply, repeats }) => (
          <div key={repeats[0]}>
            <p className="quiet small">
              {repeats.length > 1 ? 'Repeats' : 'Repeat'} {repeats.join(', ')}
              {reply.note && ` · ${reply.note}`}
              {requests.length > 1 && ` · prompt ${reply.requests.map((at) => at + 1).join(', ')}`}
            </p>
            {reply.unusable && (
              <p className="mark bad small">
                <Icon name="alert" />
                {[reply.unusable.reason, reply.unusable.detail].filter(Boolean).join(': ')}
              </p>
            )}
            {reply.texts.map((text, chunk) => (
              <pre key={chunk}>{text || <i className="quiet">empty</i>}</pre>
            ))}
          </div>
        ))
      )}
    </section>
  );
}
