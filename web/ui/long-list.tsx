import { useWindowVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useEffect, useLayoutEffect, useRef, useState } from 'react';
import { flushSync } from 'react-dom';

/** A list that scrolls with the page, and draws only the rows in sight. */
export function LongList<Row>(props: { rows: Row[]; height: number; children(row: Row): ReactNode }) {
  const { rows, height, children } = props;
  const list = useRef<HTMLUListElement>(null);
  const [top, setTop] = useState(0);
  useLayoutEffect(() => {
    // Anything above the list may open, close or wrap.
    const observer = new ResizeObserver(() =>
      setTop((list.current?.getBoundingClientRect().top ?? 0) + scrollY),
    );
    observer.observe(document.body);
    return () => observer.disconnect();
  }, []);
  const virtual = useWindowVirtualizer({
    count: rows.length,
    estimateSize: () => height,
    overscan: 12,
    scrollMargin: top,
    useFlushSync: false,
  });
  if (useIsPrinting())
    return (
      <ul>
        {rows.map((row, index) => (
          <li key={index}>{children(row)}</li>
        ))}
      </ul>
    );
  return (
    <ul className="long-list" ref={list} style={{ height: virtual.getTotalSize() }}>
      {virtual.getVirtualItems().map(({ index, start }) => (
        <li
          key={index}
          data-index={index}
          ref={virtual.measureElement}
          aria-posinset={index + 1}
          aria-setsize={rows.length}
          style={{ transform: `translateY(${start - top}px)` }}
        >
          {children(rows[index] as Row)}
        </li>
      ))}
    </ul>
  );
}

function useIsPrinting(): boolean {
  const [printing, setPrinting] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    for (const name of ['beforeprint', 'afterprint'])
      addEventListener(name, () => flushSync(() => setPrinting(name === 'beforeprint')), {
        signal: listening.signal,
      });
    return () => listening.abort();
  }, []);
  return printing;
}
