import { createReplies } from '../../calls/replies.ts';
import { type Case, caseId, casesById, type GoldenSet } from '../../cases/case.ts';
import type { Evidence } from '../../core/evidence.ts';
import type { Repeat } from '../../core/pairs.ts';
import { isSameRequest } from '../../core/source.ts';
import { type Voter, type Votes, votesOf } from '../../core/votes.ts';
import { InputError } from '../../errors.ts';
import { variantFrom } from '../../project/load-variant.ts';
import { fromStore, type VerdictEntry } from '../../project/past-verdicts.ts';
import type { Project } from '../../project/project.ts';
import { storedReplies, storedShare } from '../../project/stored-replies.ts';
import { variantFiles } from '../../project/variants.ts';
import type { Variant } from '../../sources/variant/variant.ts';
import { currentPairs } from '../../verdict/pairs.ts';

/** Older verdicts add little once this many have been read. */
const MOST_VERDICTS = 20;

/** Up to this many cases, the store is searched for each even if a sample of them found nothing. */
const FEW_CASES = 200;

/** Voters by their variant's fingerprint, with or without hints. */
type VoterIndex = Map<string, Voter>;

export interface Voters {
  voters: Voter[];
  /** Why a variant could not be read. */
  unread: string[];
}

/** Every decision that is at hand on these cases, which must be open ones. It calls no model. */
export async function gatherVoters(
  project: Project,
  set: GoldenSet,
  cases: Case[],
  verdicts: { entry: VerdictEntry; evidence(): Evidence | undefined }[],
): Promise<Voters> {
  const byKey: VoterIndex = new Map();
  const byId = casesById(cases);
  for (const { entry, evidence } of verdicts.slice(-MOST_VERDICTS).reverse()) {
    const known = [entry.baseline, entry.candidate].every(
      (side) => voterFor(byKey, side).votes.size >= entry.cases,
    );
    const found = known ? undefined : evidence();
    if (found) addEvidence(byKey, found, byId);
  }
  const unread: string[] = [];
  for (const name of Object.keys(project.settings.variants)) {
    try {
      // Nothing is sent, so the holdout guard has nothing to stop.
      const variant = await variantFrom(project, set, variantFiles(project, name));
      if (variant.recorded) await addRecorded(byKey, variant, cases);
      else await addStored(byKey, project, variant, cases);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      unread.push(`${name}: ${error.message}`);
    }
  }
  return { voters: [...byKey.values()].filter(({ votes }) => votes.size > 0), unread };
}

/** Variants that differ in name alone get the same replies, so they have one vote; and one more with its hints in. */
function voterFor(
  byKey: VoterIndex,
  variant: Pick<Variant, 'name' | 'fingerprint'>,
  withHints = false,
): Voter {
  const key = `${variant.fingerprint} ${withHints}`;
  const voter = byKey.get(key) ?? {
    name: variant.name + (withHints ? ' (with policies)' : ''),
    votes: new Map(),
  };
  byKey.set(key, voter);
  return voter;
}

/** The same replies may be reached twice, so the fuller account replaces the other. */
function addVotes({ votes }: Voter, testCase: Case, own: Votes): void {
  if (own.repeats > (votes.get(caseId(testCase))?.repeats ?? 0)) votes.set(caseId(testCase), own);
}

function addEvidence(byKey: VoterIndex, evidence: Evidence, cases: Map<string, Case>): void {
  const seen = new Map(evidence.cases.map(({ id, candidates }) => [id, candidates]));
  const requestOf = ([first]: Repeat[] = []) => first?.replies[0]?.[0];
  const main = new Map(evidence.stages.main?.map((pair) => [pair.id, pair]));
  for (const stage of ['main', 'shipped'] as const) {
    for (const side of ['baseline', 'candidate'] as const) {
      const voter = voterFor(
        byKey,
        evidence[side],
        stage === 'shipped' || evidence.measured.endsWith('-policies'),
      );
      for (const pair of stage === 'main' ? currentPairs(evidence.stages) : (evidence.stages[stage] ?? [])) {
        const testCase = cases.get(pair.id);
        const counted = stage === 'shipped' && requestOf(pair[side]) === requestOf(main.get(pair.id)?.[side]);
        const decisions = pair[side].map(({ decision }) => decision);
        if (testCase && !counted) addVotes(voter, testCase, votesOf(testCase, decisions, seen.get(pair.id)));
      }
    }
  }
}

async function addRecorded(byKey: VoterIndex, variant: Variant, cases: Case[]): Promise<void> {
  variant.check?.(cases);
  for (const testCase of cases) {
    const repeats = Array.from({ length: variant.recorded ?? 0 }, (_, repeat) =>
      variant.decide(testCase, repeat, []),
    );
    addVotes(voterFor(byKey, variant), testCase, votesOf(testCase, await Promise.all(repeats)));
  }
}

async function addStored(byKey: VoterIndex, project: Project, shipped: Variant, all: Case[]): Promise<void> {
  const general = shipped.withHints(undefined);
  for (const variant of shipped.hints ? [general, shipped] : [general]) {
    const voter = voterFor(byKey, variant, variant !== general);
    const cases = all.filter((testCase) => !voter.votes.has(caseId(testCase)));
    const rows = fromStore(project, (store) => {
      const replies = createReplies(store);
      const worthwhile = cases.length <= FEW_CASES || storedShare(replies, variant, cases) > 0;
      return worthwhile ? storedReplies(replies, variant, cases) : [];
    });
    for (const [index, repeats] of rows?.entries() ?? []) {
      const testCase = cases[index] as Case;
      // A case whose request its hint leaves unchanged has the same replies either way.
      if (variant !== general && isSameRequest(testCase, { baseline: general, candidate: variant })) continue;
      const decisions = repeats.map((stored, repeat) =>
        variant.decide(
          testCase,
          repeat,
          stored.map(({ reply }) => reply),
        ),
      );
      addVotes(voter, testCase, votesOf(testCase, await Promise.all(decisions)));
    }
  }
}
