import type { Api } from '../../src/server/api.ts';

export type Input<Name extends keyof Api> = Parameters<Api[Name]>[0];
export type Output<Name extends keyof Api> = Awaited<ReturnType<Api[Name]>>;

const GONE =
  'The workbench is not answering. If it was stopped, run `mihenk view` and open the address that it prints.';

export async function call<Name extends keyof Api>(name: Name, input: Input<Name>): Promise<Output<Name>> {
  const response = await fetch(`api/${name}`, { method: 'POST', body: JSON.stringify(input) }).catch(() => {
    throw new Error(GONE);
  });
  const isJson = response.headers.get('content-type')?.includes('json');
  const { result, error } = isJson
    ? await response.json()
    : { result: undefined, error: await response.text() };
  if (error !== undefined) throw new Error(error);
  return result;
}
