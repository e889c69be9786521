import { type Voter, type Votes, votesOf } from '../../diagnose/votes.ts';
import { InputError } from '../../errors.ts';
import { caseId } from '../../golden/cases.ts';
import type { Case, GoldenSet } from '../../golden/schema.ts';
import type { Project } from '../../project/project.ts';
import { variantFiles } from '../../project/variants.ts';
import { createReplies } from '../../run/replies.ts';
import type { StoredReply } from '../../run/store.ts';
import { type Decision, joinDecisions } from '../../variants/decision.ts';
import { readReply } from '../../variants/read-reply.ts';
import type { AskingVariant, RecordedVariant, Variant } from '../../variants/variant.ts';
import type { Evidence, Used } from '../../verdict/evidence.ts';
import { variantFrom } from '../load-variant.ts';
import { fromStore, type VerdictEntry } from '../past-verdicts.ts';
import { createSampler, sameOn } from '../sampler.ts';
import { storedReplies, storedShare } from './stored.ts';

/** Older verdicts add little once this many have been read. */
const MOST_VERDICTS = 20;

/** Up to this many cases, the store is searched for each even if a sample of them found nothing. */
const FEW_CASES = 200;

/** Voters by their variant's fingerprint, with or without policies. */
type Roll = Map<string, Voter>;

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
  const roll: Roll = new Map();
  const byId = new Map(cases.map((found) => [caseId(found), found]));
  for (const { entry, evidence } of verdicts.slice(-MOST_VERDICTS).reverse()) {
    const known = [entry.baseline, entry.candidate].every(
      (side) => voterFor(roll, side).votes.size >= entry.cases,
    );
    const found = known ? undefined : evidence();
    if (found) addEvidence(roll, found, byId);
  }
  const unread: string[] = [];
  for (const name of Object.keys(project.settings.variants)) {
    try {
      // Nothing is sent, so the holdout guard has nothing to stop.
      const variant = await variantFrom(project, set, variantFiles(project, name));
      if (variant.kind === 'recorded') addRecorded(roll, variant, cases);
      else await addStored(roll, project, variant, cases);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      unread.push(`${name}: ${error.message}`);
    }
  }
  return { voters: [...roll.values()].filter(({ votes }) => votes.size > 0), unread };
}

/** Variants that differ in name alone get the same replies, so they have one vote; and one more with policies in. */
function voterFor(roll: Roll, variant: Pick<Variant, 'name' | 'fingerprint'>, withPolicies = false): Voter {
  const key = `${variant.fingerprint} ${withPolicies}`;
  const voter = roll.get(key) ?? {
    name: variant.name + (withPolicies ? ' (with policies)' : ''),
    votes: new Map(),
  };
  roll.set(key, voter);
  return voter;
}

/** The same replies may be reached twice, so the fuller account replaces the other. */
function cast({ votes }: Voter, found: Case, own: Votes): void {
  if (own.repeats > (votes.get(caseId(found))?.repeats ?? 0)) votes.set(caseId(found), own);
}

function addEvidence(roll: Roll, evidence: Evidence, cases: Map<string, Case>): void {
  const seen = new Map(evidence.cases.map(({ id, candidates }) => [id, candidates]));
  const requestOf = ([first]: Used[] = []) => first?.replies[0]?.[0];
  const main = new Map(evidence.stages.main?.map((pair) => [pair.id, pair]));
  for (const stage of ['main', 'shipped'] as const) {
    for (const side of ['baseline', 'candidate'] as const) {
      const voter = voterFor(
        roll,
        evidence[side],
        stage === 'shipped' || evidence.measured.endsWith('-policies'),
      );
      for (const pair of evidence.stages[stage] ?? []) {
        const found = cases.get(pair.id);
        const counted = stage === 'shipped' && requestOf(pair[side]) === requestOf(main.get(pair.id)?.[side]);
        const decisions = pair[side].map(({ decision }) => decision);
        if (found && !counted) cast(voter, found, votesOf(found, decisions, seen.get(pair.id)));
      }
    }
  }
}

function addRecorded(roll: Roll, variant: RecordedVariant, cases: Case[]): void {
  const selects = cases.filter(({ kind }) => kind === 'select');
  const byRepeat = variant.recordings.map((recording) => recording.decide(selects));
  const voter = voterFor(roll, variant);
  for (const [index, found] of selects.entries()) {
    cast(
      voter,
      found,
      votesOf(
        found,
        byRepeat.map((decisions) => decisions[index] as Decision),
      ),
    );
  }
}

async function addStored(roll: Roll, project: Project, variant: AskingVariant, all: Case[]): Promise<void> {
  const general = createSampler(variant, false);
  for (const sampler of variant.policies ? [general, createSampler(variant)] : [general]) {
    const voter = voterFor(roll, variant, sampler !== general);
    const cases = all.filter((found) => !voter.votes.has(caseId(found)));
    const rows = fromStore(project, (store) => {
      const replies = createReplies(store);
      const worthwhile = cases.length <= FEW_CASES || storedShare(replies, sampler, cases) > 0;
      return worthwhile ? storedReplies(replies, sampler, cases) : [];
    });
    for (const [index, repeats] of rows?.entries() ?? []) {
      const found = cases[index] as Case;
      // A case whose request its policy leaves unchanged has the same replies either way.
      if (sampler !== general && sameOn(found, general, sampler)) continue;
      const decisions: Decision[] = [];
      for (const [repeat, chunks] of repeats.entries()) {
        const parts = sampler.parts(found, repeat);
        const read = parts.map((part, chunk) =>
          readReply((chunks[chunk] as StoredReply).reply, part, variant.parser),
        );
        decisions.push(joinDecisions(await Promise.all(read)));
      }
      cast(voter, found, votesOf(found, decisions));
    }
  }
}
