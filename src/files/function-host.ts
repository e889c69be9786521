// The other end of hosted-function.ts. It says when the function is loaded, then answers each call in turn.

import { messageOf } from '../errors.ts';
import { importFunction } from './user-module.ts';

const loading = importFunction<(...args: unknown[]) => unknown>(process.argv[2] ?? '');

function answer(work: Promise<unknown>): Promise<unknown> {
  return work
    .then((value) => process.send?.({ value }))
    .catch((error) => process.send?.({ error: messageOf(error) }));
}

let last = answer(loading.then(() => undefined));
process.on('message', (args: unknown[]) => {
  last = answer(last.then(async () => (await loading)(...args)));
});
process.on('disconnect', () => process.exit());
