import type { Call } from '../calls/call.ts';
import { holdoutCases } from '../cases/case.ts';
import { termKey } from '../text/term.ts';
import { type Project, readSetIfAny } from './project.ts';

/** The parts of an error that mihenk itself wrote, and that quote nothing. */
const OWN_WORDS =
  /^no reply within [\d.]+ s|^No server is listening|^The connection to \S+ failed|^\S+ needs a key|^Access was refused|^The server asks for a wait of [\d,]+ minutes?|^\S+ answered \d{3}\b/;

/** Keeps the text of errors back once a command has asked about the holdout, since it may quote a result. */
export interface ErrorFilter {
  note(calls: Call[]): void;
  errorText(error: Error): string;
}

export function createErrorFilter(project: Project): ErrorFilter {
  const unchecked = new Set<string>();
  let held: Set<string> | undefined;
  let asked = false;
  // Every call counts, not just the failed one: a process's last words or a grader's error may be about another.
  const askedHoldout = () => {
    held ??= new Set(holdoutCases(readSetIfAny(project) ?? { cases: [] }).map(({ query }) => termKey(query)));
    for (const query of unchecked) asked ||= held.has(termKey(query));
    unchecked.clear();
    return asked;
  };
  return {
    note(calls) {
      for (const { body } of calls) if (body.input) unchecked.add(body.input.query);
    },
    errorText({ message }) {
      if (!askedHoldout()) return message;
      return (
        `${OWN_WORDS.exec(message)?.[0] ?? 'A call ended in an error'}. The details are kept back, since they may ` +
        'show a holdout result. To see them, get the same error on train cases with `mihenk run`.'
      );
    },
  };
}
