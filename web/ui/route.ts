import { useSyncExternalStore } from 'react';

export type Params = Record<string, string | undefined>;

/** Every view and case has an address after the #, which also works in a report opened from disk. */
export function link(view: string, params: Params = {}): string {
  const given = Object.entries(params).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return `#/${view}${given.length > 0 ? `?${new URLSearchParams(given)}` : ''}`;
}

/** Goes there without adding a step for the Back button. */
export function replaceRoute(href: string): void {
  history.replaceState(null, '', href);
  dispatchEvent(new Event('hashchange'));
}

function subscribe(changed: () => void): () => void {
  addEventListener('hashchange', changed);
  return () => removeEventListener('hashchange', changed);
}

export function useRoute(): { view: string; params: Params } {
  const hash = useSyncExternalStore(subscribe, () => location.hash);
  const [, view, query] = /^#\/([^?]*)\??(.*)$/.exec(hash) ?? [];
  return { view: view || 'verdict', params: Object.fromEntries(new URLSearchParams(query)) };
}
