import { sum } from '../../stats/descriptive.ts';
import type { Values } from '../../verdict/measure.ts';
import type { Assertion, Trait, TraitMembers } from './assertions.ts';

const MOST_CAUSES = 20;
/** A facet is the user's own word for a cause, and a shared word may be chance. */
const PREFERENCE: Record<Trait['by'], number> = { facet: 2, group: 1, check: 1, word: 0.9, case: 0.5 };
/** A trait that fails less often than not must fail this many times as often as assertions in general. */
const LEAST_LIFT = 2;

/** How many of a trait's assertions are affected, so that what was not wrong shows too. */
export interface Slice extends Trait {
  wrong: number;
  of: number;
}

export interface Cause<Member> extends Slice {
  /** Those that no stronger cause accounts for, and their errors per repeat. */
  products: Member[];
  errors: number;
}

/** How far each affected assertion is off, in errors per repeat. */
export type Affected = Map<Assertion, number>;

export function sliceOf({ members, ...trait }: TraitMembers, affected: Affected): Slice {
  return { ...trait, wrong: members.filter((one) => affected.has(one)).length, of: members.length };
}

/**
 * Sorts the affected assertions into causes, each into one. It takes the trait that accounts for the
 * most errors and the fewest sound assertions, and goes on with what is left.
 */
export function sortIntoCauses(
  traits: TraitMembers[],
  affected: Affected,
  assertions: Values,
): Cause<Assertion>[] {
  return Object.entries(assertions).flatMap(([kind, asserted]) => {
    const causes: Cause<Assertion>[] = [];
    const usual = [...affected.keys()].filter((one) => one.kind === kind).length / asserted;
    let open = traits
      .filter((trait) => trait.kind === kind)
      .map((trait) => ({
        slice: sliceOf(trait, affected),
        left: trait.members.filter((one) => affected.has(one)),
      }));
    const words = open.filter(({ slice }) => slice.by === 'word').length;
    open = open.filter(({ slice }) => slice.by !== 'word' || surprise(slice, usual) > Math.log(words));
    while (causes.length < MOST_CAUSES) {
      let best: { cause: Cause<Assertion>; score: number } | undefined;
      open = open.filter(({ slice, left }) => qualifies(slice, left.length, usual));
      for (const { slice, left } of open) {
        const errors = sum(left.map((one) => affected.get(one) ?? 0));
        const score = (PREFERENCE[slice.by] * errors * slice.wrong) / slice.of;
        if (!best || score > best.score) best = { cause: { ...slice, products: left, errors }, score };
      }
      if (!best) break;
      causes.push(best.cause);
      const taken = new Set(best.cause.products);
      for (const trait of open) trait.left = trait.left.filter((one) => !taken.has(one));
    }
    return causes.sort((a, b) => b.errors - a.errors);
  });
}

/** One slip among many sound assertions is no cause, and nor is a word that few errors share. */
function qualifies({ by, wrong, of }: Slice, left: number, usual: number): boolean {
  const mostly = 2 * wrong >= of;
  if (by === 'word') return left > 1 && mostly;
  if (by === 'check') return left > 1;
  if (by === 'case' && left < 2) return false;
  return left > 0 && (mostly || (wrong > 1 && wrong >= LEAST_LIFT * usual * of));
}

/**
 * Minus the log of the chance of this many errors at the usual rate, by Chernoff's bound. Among many words some
 * go with errors by luck, so a word has to be rarer than one in their number.
 */
function surprise({ wrong, of }: Slice, usual: number): number {
  if (wrong <= usual * of) return 0;
  const term = (seen: number, expected: number) => (seen > 0 ? seen * Math.log(seen / expected) : 0);
  return term(wrong, usual * of) + term(of - wrong, (1 - usual) * of);
}
