import { type Case, caseId, holdoutCases, type Standing } from '../../cases/case.ts';
import { nearDuplicates } from '../../cases/near-duplicates.ts';
import { InputError } from '../../errors.ts';
import { casesNamed } from '../../project/guard.ts';
import { guardedTexts } from '../../project/guard-text.ts';
import { withdrawHints } from '../../project/hint-files.ts';
import { queriesRun } from '../../project/ledger.ts';
import { openProject, type ProjectOptions, readSet } from '../../project/project.ts';
import { isUnsplit, type Placement, planSplit } from '../../set/split.ts';
import { updateGolden } from '../../set/update.ts';
import { readVariantFiles } from '../../sources/variant/files.ts';
import { hasContent, offersItems } from '../../tasks/index.ts';
import { termKey } from '../../text/term.ts';

export interface SplitOptions extends ProjectOptions {
  /** The holdout's size: a share of all cases when below 1, or else a count. Default 0.25. */
  holdout?: number;
  /** Default 0. */
  seed?: number;
}

export interface SplitResult extends Record<Standing, number> {
  /** The holdout's size as asked for. */
  wanted: number;
  /** Cases that got their side now. */
  placed: { train: number; holdout: number };
  /** Cases that could not enter the holdout, by cause. */
  keptInTrain: { run: string[]; named: string[]; nearDuplicate: string[] };
  /** Near-duplicate cases that stand on both sides all the same. */
  straddling: string[][];
  /** Policies files from which the new holdout terms were removed. */
  policiesFiles: string[];
  /** Whether any case has products, and so can have a policy. */
  hasProducts: boolean;
}

/**
 * Gives each new case a side, train or holdout, which it then keeps.
 *
 * @example
 * const { train, holdout } = await split({ holdout: 0.25 });
 */
export async function split(options: SplitOptions = {}): Promise<SplitResult> {
  const { holdout = 0.25, seed = 0 } = options;
  if (!(holdout > 0) || (holdout >= 1 && !Number.isInteger(holdout))) {
    throw new InputError(`The holdout must be a share, such as 0.25, or a count of cases, not ${holdout}.`);
  }
  const project = openProject(options);
  const set = readSet(project);
  const total = set.cases.filter(hasContent).length;
  const wanted = holdout < 1 ? Math.round(holdout * total) : holdout;
  if (wanted > 0 && wanted >= total) {
    throw new InputError(`A holdout of ${wanted} would leave none of the ${total} cases to train on.`);
  }

  const texts = Object.entries(project.settings.variants).flatMap(([name, variant]) =>
    guardedTexts(readVariantFiles(name, { ...variant, policies: undefined }, project.dir)),
  );
  const named = await casesNamed({ ...set, cases: set.cases.filter(isUnsplit) }, texts);
  const run = queriesRun(project.ledgerPath);
  const exposure = (testCase: Case) =>
    run.has(termKey(testCase.query)) ? 'run' : named.has(testCase) ? 'named' : undefined;
  const placements = planSplit(set.cases, { size: wanted, seed, exposure });

  if (placements.length > 0) {
    const sides = new Map(placements.map(({ testCase, standing }) => [testCase.serial, standing]));
    await updateGolden(project.setPath, ({ cases }) => {
      for (const testCase of cases.filter(isUnsplit)) {
        const standing = sides.get(testCase.serial);
        if (standing) Object.assign(testCase, { standing, split: true });
      }
    });
  }
  for (const { testCase, standing } of placements) testCase.standing = standing;

  const kept = (cause: Placement['because']) =>
    placements.flatMap(({ testCase, standing, because }) =>
      standing === 'train' && because === cause ? caseId(testCase) : [],
    );
  const on = (side: Standing, list: { standing: Standing }[] = set.cases) =>
    list.filter(({ standing }) => standing === side).length;
  const heldQueries = holdoutCases(set).map(({ query }) => query);
  return {
    train: on('train'),
    seen: on('seen'),
    holdout: on('holdout'),
    wanted,
    hasProducts: set.cases.some(offersItems),
    placed: { train: on('train', placements), holdout: on('holdout', placements) },
    keptInTrain: { run: kept('run'), named: kept('named'), nearDuplicate: kept('near-duplicate') },
    straddling: nearDuplicates(set.cases, ({ query }) => query)
      .filter((family) => on('holdout', family) > 0 && on('holdout', family) < family.length)
      .map((family) => family.map(caseId)),
    policiesFiles: await withdrawHints(project, heldQueries),
  };
}
