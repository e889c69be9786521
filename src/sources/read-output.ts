import type { Case } from '../cases/case.ts';
import type { Decision } from '../tasks/common/decision.ts';
import { taskOf } from '../tasks/index.ts';

/** The decision in an output that no prompt of mihenk's asked for, such as a recorded one or a function's. */
export function readOutput(testCase: Case, text: string): Decision {
  const task = taskOf(testCase);
  return task.readRecorded?.(testCase, text) ?? task.read(text, { input: { query: testCase.query } });
}
