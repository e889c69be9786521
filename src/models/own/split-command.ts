import { InputError } from '../../errors.ts';

const WORD = /(?:"[^"]*"|'[^']*'|[^\s"'])+|["']/g;

/** The words of a command line. Quotes group words; nothing else is special, since there is no shell. */
export function splitCommand(command: string): string[] {
  return (command.match(WORD) ?? []).map((word) => {
    if (word === '"' || word === "'") throw new InputError(`The command has an unclosed quote: ${command}`);
    if (/^(\|\|?|&&?|;|\d?>>?|<)$/.test(word)) {
      throw new InputError(
        `The command is not run by a shell, so "${word}" cannot work. Put it in a script.`,
      );
    }
    return word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2');
  });
}
