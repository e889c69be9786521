import { createInterface } from 'node:readline';

/** Lines that are typed on a terminal or piped in. */
export interface Lines {
  terminal: boolean;
  /** Undefined at the end of the input, or after Ctrl-C. */
  next(): Promise<string | undefined>;
  close(): void;
}

export function openLines(screen: NodeJS.WriteStream): Lines {
  const terminal = Boolean(process.stdin.isTTY);
  const input = createInterface({
    input: process.stdin,
    output: terminal ? screen : undefined,
    prompt: '> ',
  });
  const lines = input[Symbol.asyncIterator]();
  let closed = false;
  input.on('SIGINT', () => input.close()).on('close', () => (closed = true));
  return {
    terminal,
    async next() {
      if (terminal && !closed) input.prompt();
      return (await lines.next()).value;
    },
    close: () => input.close(),
  };
}
