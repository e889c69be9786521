import { InputError } from '../errors.ts';
import type { Document } from '../report/document.ts';
import type { LabelResult } from '../search/label/label.ts';
import type { Question } from '../search/label/question.ts';
import { describeMembers, describeQuestion, LABEL_HELP } from '../search/label/question-words.ts';
import type { RoundOptions } from '../search/label/round.ts';
import { type LabelSession, startLabelSession } from '../search/label/session.ts';
import { parseTyped } from '../search/label/typed.ts';
import { print } from './command.ts';
import { openLines } from './lines.ts';

/** What to show after a line, and whether the question is put afresh. */
type Response = { show: Document; again: boolean } | 'quit';

/** Puts the questions one at a time, to a terminal or to lines that are piped in. */
export async function interview(options: RoundOptions, screen: NodeJS.WriteStream): Promise<LabelResult> {
  const session = startLabelSession(options);
  if (!session.current()) return session.result();
  const input = openLines(screen);
  const { terminal } = input;

  try {
    for (let again = true, line = 1; ; line++) {
      const current = session.current();
      // On a terminal the last answer can be undone like any other.
      if (!current && !terminal) break;
      if (again) {
        const columns = screen.columns || 100;
        if (line > 1) screen.write('\n');
        await print(current ? describeQuestion({ ...current, facet: options.ask, columns }) : END, screen);
      }
      const value = await input.next();
      if (value === undefined || (!current && !/^\s*u(ndo)?\s*$/i.test(value))) break;
      const response = await respond(session, current?.question, value).catch((error): Response => {
        if (!(error instanceof InputError)) throw error;
        // Piped lines after a bad one would land on the wrong questions.
        if (!terminal) throw new InputError(error.message, { file: 'standard input', line });
        return { show: warning(error.message), again: false };
      });
      if (response === 'quit') break;
      await print(response.show, screen);
      again = response.again;
    }
  } finally {
    input.close();
  }
  screen.write('\n');
  return session.result();
}

const END: Document = [
  { type: 'text', text: 'That was the last question. Press Enter to finish, or type undo.' },
];

function warning(text: string): Document {
  return [{ type: 'text', tone: 'warning', text }];
}

async function respond(
  session: LabelSession,
  question: Question | undefined,
  line: string,
): Promise<Response> {
  if (line.trim() === '') return { show: [], again: false };
  const typed = parseTyped(line, question ?? { groups: [], ungrouped: [] });
  if (typed.type === 'quit') return 'quit';
  if (typed.type === 'help') return { show: LABEL_HELP, again: false };
  if (typed.type === 'open')
    return { show: question ? describeMembers(question, typed.letters) : [], again: false };

  const outcome =
    typed.type === 'edit' ? await session.edit(typed.edits, typed.reason) : await session.undo();
  if (outcome === 'nothing-to-undo') return { show: warning('There is nothing to undo.'), again: false };
  if (outcome === 'saved') return { show: [], again: true };
  const conflict = 'This case was changed elsewhere meanwhile, so that step was not saved.';
  if (!process.stdin.isTTY) throw new InputError(conflict);
  return { show: warning(`${conflict} Here it is as it now stands.`), again: true };
}
