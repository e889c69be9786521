import type { Command } from 'commander';
import { caseId, findCases } from '../cases/case.ts';
import { InputError } from '../errors.ts';
import { audit, type Finding } from '../features/audit/audit.ts';
import { type Settled, settleFinding, unsettleFinding } from '../features/audit/settle.ts';
import { describeFinding, describeSettling, type Settling } from '../features/audit/settle-words.ts';
import { openProject, type ProjectOptions, readSet } from '../project/project.ts';
import type { StampOptions } from '../project/stamp.ts';
import { termKey } from '../text/term.ts';
import { type CommonFlags, present, print } from './command.ts';
import { openLines } from './lines.ts';

type Options = ProjectOptions & StampOptions;

/** What was done with a finding; a skipped one has no choice. */
type Step = Partial<Settled> & { id: string; choice?: string };

/** `label --review`: puts the audit's findings one at a time, to a terminal or to lines that are piped in. */
export async function settleEach(command: Command, queries: string[]): Promise<void> {
  const { dir, by, reason, json } = command.optsWithGlobals<CommonFlags & StampOptions>();
  const findings = await findingsIn(dir, queries);
  const steps =
    findings.length > 0
      ? await walk(findings, { dir, by, reason }, json ? process.stderr : process.stdout)
      : [];
  const settled = steps.flatMap(({ id, choice, cases = [] }) => (choice ? { id, choice, cases } : []));
  await present<Settling>(
    command,
    { settled, remaining: findings.length - settled.length },
    describeSettling,
  );
}

async function findingsIn(dir: string | undefined, queries: string[]): Promise<Finding[]> {
  const set = queries.length > 0 && readSet(openProject({ dir }));
  const named = set && new Set(queries.flatMap((query) => findCases(set, query).map(caseId)));
  // A buried facet is a question to each case, which `label --ask` puts.
  return (await audit({ dir })).findings.filter(
    ({ kind, cases }) => kind !== 'buried' && (!named || cases.some((id) => named.has(id))),
  );
}

async function walk(findings: Finding[], options: Options, screen: NodeJS.WriteStream): Promise<Step[]> {
  const input = openLines(screen);
  const steps: Step[] = [];
  try {
    for (let line = 1, shown = -1; steps.length < findings.length; line++) {
      const finding = findings[steps.length] as Finding;
      if (shown !== steps.length)
        await print(describeFinding(finding, steps.length + 1, findings.length), screen);
      shown = steps.length;
      const value = await input.next();
      if (value === undefined || /^\s*q(uit)?\s*$/i.test(value)) break;
      const problem = await respond(value, finding, steps, options);
      // Piped lines after a bad one would land on the wrong findings.
      if (problem && !input.terminal) throw new InputError(problem, { file: 'standard input', line });
      if (problem) await print([{ type: 'text', tone: 'warning', text: problem }], screen);
      else screen.write('\n');
    }
  } finally {
    input.close();
  }
  return steps;
}

/** Adds a step or takes the last one back. It gives the problem, if there is one. */
async function respond(
  line: string,
  { id, choices }: Finding,
  steps: Step[],
  options: Options,
): Promise<string | undefined> {
  const [typed = '', ...comment] = line.split('#');
  const word = termKey(typed);
  if (word === '') return undefined;
  if (word === 's' || word === 'skip') return void steps.push({ id });
  if (word === 'u' || word === 'undo') {
    const last = steps.at(-1);
    if (!last) return 'There is nothing to undo.';
    if (last.undo && !(await unsettleFinding({ dir: options.dir, ...last.undo })).saved) {
      return 'That case has changed since, so nothing was undone.';
    }
    return void steps.pop();
  }
  const choice = choices.find((one, index) => word === one.id || word === String(index + 1))?.id;
  if (!choice)
    return `"${typed.trim()}" is no choice here. Type ${choices.map((one) => one.id).join(', ')}, skip, undo or quit.`;
  const settled = await settleFinding({
    ...options,
    id,
    choice,
    reason: comment.join('#').trim() || options.reason,
  });
  if (!settled.saved)
    return 'These labels have changed since the audit, so nothing was saved. Type skip to go on.';
  return void steps.push({ id, choice, ...settled });
}
