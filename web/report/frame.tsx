import type { ReactNode } from 'react';
import { Brand } from '../ui/icon.tsx';

/** What src/report/html.ts wrote into the file. */
export function reportData<Data>(): Data {
  return JSON.parse(document.getElementById('data')?.textContent ?? 'null');
}

export function Frame({ children }: { children: ReactNode }) {
  return (
    <main className="page report">
      <Brand />
      {children}
    </main>
  );
}
