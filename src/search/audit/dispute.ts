import { caseId, type Label } from '../../cases/case.ts';
import type { Dispute } from '../../tasks/common/audit.ts';
import { inCase } from '../../tasks/common/finding.ts';
import { count } from '../../text/phrases.ts';
import type { Item, SelectCase } from '../case.ts';
import { relabelling } from './contradicted.ts';

/** The products that near-duplicate cases share, and give opposite labels. Each choice follows one of the cases. */
export function disputeIn(cluster: SelectCase[]): Dispute | undefined {
  const disputed = disputedIn(cluster);
  const [first] = disputed;
  if (!first) return undefined;
  const subjects = disputed.flatMap(({ testCase, members }) => members.map((one) => inCase(testCase, one)));
  const shared = new Set(subjects.map(({ id }) => id)).size;
  return {
    text: `They give opposite labels to ${count(shared, 'shared product')}.`,
    subjects,
    suspects: differing(disputed, first).map(({ testCase, one }) => inCase(testCase, one)),
    choices: disputed.slice(0, 3).map((leader) => ({
      id: `follow-${leader.testCase.serial}`,
      text: `Label them as "${caseId(leader.testCase)}" does`,
      edits: differing(disputed, leader).flatMap(
        ({ testCase, one, label }) => relabelling(testCase, [one], label).edits,
      ),
    })),
  };
}

interface Disputed {
  testCase: SelectCase;
  members: Item[];
}

function disputedIn(cluster: SelectCase[]): Disputed[] {
  const all = cluster.flatMap(({ candidates }) => candidates);
  const idsOf = (label: Label) => new Set(all.filter((one) => one.label === label).map(({ id }) => id));
  const [accepted, rejected] = [idsOf('accept'), idsOf('reject')];
  return cluster
    .map((testCase) => ({
      testCase,
      members: testCase.candidates.filter(({ id, label }) => label && accepted.has(id) && rejected.has(id)),
    }))
    .filter(({ members }) => members.length > 0);
}

/** The products that the leader labels otherwise, each with the leader's label. */
function differing(disputed: Disputed[], leader: Disputed) {
  const labels = new Map(leader.members.map(({ id, label }) => [id, label]));
  return disputed.flatMap(({ testCase, members }) =>
    members.flatMap((one) => {
      const label = labels.get(one.id);
      return label && label !== one.label ? [{ testCase, one, label }] : [];
    }),
  );
}
