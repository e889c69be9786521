import type { Api } from '../../src/server/api.ts';
import type { Find } from '../ui/use-found.ts';

export type Input<Name extends keyof Api> = Parameters<Api[Name]>[0];
export type Output<Name extends keyof Api> = Awaited<ReturnType<Api[Name]>>;

const GONE = 'The workbench is not answering. If it was stopped, run `mihenk view` again.';

/** No reply came, so the call may or may not have been carried out. */
export class NoReply extends Error {}

/** A call that is sent again with the same `request` is carried out once. */
export async function call<Name extends keyof Api>(
  name: Name,
  input: Input<Name>,
  request?: string,
): Promise<Output<Name>> {
  const response = await fetch(`api/${name}`, {
    method: 'POST',
    headers: request ? { 'Idempotency-Key': request } : {},
    body: JSON.stringify(input),
  }).catch(() => {
    throw new NoReply(GONE);
  });
  const isJson = response.headers.get('content-type')?.includes('json');
  const { result, error } = isJson
    ? await response.json()
    : { result: undefined, error: await response.text() };
  if (error !== undefined) throw new Error(error);
  return result;
}

export const findOnServer: Find = (text) => call('search', { text });
