import { type ReactNode, useEffect, useRef } from 'react';
import { grouped } from '../../src/text/phrases.ts';
import { Icon } from '../ui/icon.tsx';
import { isChord, useKeys } from '../ui/keys.ts';
import { replaceRoute } from '../ui/route.ts';

/** A case laid over the list, which so keeps its place. The arrow keys walk the list, and Escape closes. */
export function CaseSheet(props: {
  id: string;
  ids: string[];
  linkTo(id?: string): string;
  children: ReactNode;
}) {
  const { id, ids, linkTo, children } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  const place = ids.indexOf(id);
  const step = (by: number) => {
    const next = ids[place + by];
    if (next !== undefined) replaceRoute(linkTo(next));
    dialog.current?.scrollTo(0, 0);
    return true;
  };
  useKeys(
    (event) =>
      !isChord(event) && /^Arrow(Left|Right)$/.test(event.key) && step(event.key === 'ArrowLeft' ? -1 : 1),
  );

  return (
    <dialog
      className="sheet"
      ref={dialog}
      aria-label={`Case ${id}`}
      closedby="any"
      onClose={() => replaceRoute(linkTo())}
    >
      <div className="sheet-bar">
        <button type="button" className="plain" onClick={() => dialog.current?.close()}>
          <Icon name="cross" /> Close <kbd>Esc</kbd>
        </button>
        <span className="quiet small">{place >= 0 && `${grouped(place + 1)} of ${grouped(ids.length)}`}</span>
        <button type="button" aria-label="Previous case" aria-disabled={place <= 0} onClick={() => step(-1)}>
          <Icon name="left" />
        </button>
        <button
          type="button"
          aria-label="Next case"
          aria-disabled={place === ids.length - 1}
          onClick={() => step(1)}
        >
          <Icon name="right" />
        </button>
      </div>
      <div className="sheet-body" key={id}>
        {children}
      </div>
    </dialog>
  );
}
