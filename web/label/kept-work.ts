/** The address holds the project's token, so these keys are one project's. */
const PREFIX = `mihenk ${location.pathname} `;
const OWN_KEY = PREFIX + crypto.randomUUID();

// The lock ends with this page, which is how another knows that its work has no owner.
navigator.locks.request(OWN_KEY, () => new Promise(() => {}));

/** Keeps this page's unsaved work in the browser, or without any, clears it. */
export function keepWork(work: object | undefined): void {
  try {
    if (work) localStorage.setItem(OWN_KEY, JSON.stringify(work));
    else localStorage.removeItem(OWN_KEY);
  } catch {
    // The storage is full or switched off. The page still asks before it closes on unsaved edits.
  }
}

/** Offers the work of each page that has been closed or reloaded. `take` says whether it took it over. */
export async function inheritWork<Work>(take: (work: Work) => boolean): Promise<void> {
  for (const key of Object.keys(localStorage).filter((name) => name.startsWith(PREFIX) && name !== OWN_KEY)) {
    navigator.locks.request(key, () => {
      const text = localStorage.getItem(key);
      if (text !== null && take(JSON.parse(text))) localStorage.removeItem(key);
    });
  }
}
