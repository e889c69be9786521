import { useEffect, useEffectEvent } from 'react';

/** Hears keys anywhere on the page, except those typed into a field. `handle` returns true for one that it used. */
export function useKeys(handle: (event: KeyboardEvent) => boolean): void {
  const heard = useEffectEvent((event: KeyboardEvent) => {
    if ((event.target as Element).matches('select, textarea, input:not([type=checkbox])')) return;
    if (handle(event)) event.preventDefault();
  });
  useEffect(() => {
    addEventListener('keydown', heard);
    return () => removeEventListener('keydown', heard);
  }, []);
}

/** Keys held with these belong to the browser. */
export function isChord({ ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  return ctrlKey || metaKey || altKey;
}

export function isUndoKey({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): boolean {
  return key.toLowerCase() === 'z' && (ctrlKey || metaKey) && !shiftKey;
}
