import type { GoldenSet } from '../../cases/case.ts';
import { caseId, type Label } from '../../cases/case.ts';
import type { Audit, Finding } from '../../features/audit/audit.ts';
import type { Project } from '../../project/project.ts';
import { selectCases } from '../case.ts';
import { findFacet, matchFacets } from '../facets.ts';
import { findSelectCase } from '../find-case.ts';
import { caseDigest } from '../label/question.ts';
import { type Saved, saveEdit } from '../label/save-edit.ts';
import { setApart } from '../label/set-apart.ts';
import { relabelling } from './contradicted.ts';

/** A buried facet is asked this many cases at a time. */
const CASES_ASKED = 4;

export interface FindingView extends Finding {
  /** For a buried facet: the next cases to ask it in, each with the digest of its labels. */
  ask: { case: string; digest: string }[];
  /** Its one case, if that has products to label. */
  term?: string;
}

export interface AuditView extends Audit {
  findings: FindingView[];
}

/** The audit, with what the page needs to ask a buried facet in place. */
export function auditView(set: GoldenSet, result: Audit): AuditView {
  const known = new Set(result.facets.filter(({ proposed }) => !proposed).map(({ name }) => name));
  const terms = new Set(selectCases(set).map(caseId));
  const findings = result.findings.map((finding): FindingView => {
    const term = finding.cases.length === 1 ? finding.cases.find((id) => terms.has(id)) : undefined;
    if (finding.kind !== 'buried' || !known.has(finding.facet ?? '')) return { ...finding, term, ask: [] };
    const cases = finding.cases.slice(0, CASES_ASKED);
    return {
      ...finding,
      term,
      products: finding.products.filter((product) => cases.includes(product.case)),
      ask: cases.map((id) => ({ case: id, digest: caseDigest(findSelectCase(set, id)) })),
    };
  });
  return { ...result, findings };
}

export interface FacetAnswer {
  case: string;
  digest: string;
  facet: string;
  label: Label;
  by?: string;
}

/** Makes a buried facet's products a group of their own in one case, and decides it. */
export function answerFacet(
  { dir, settings }: Project,
  set: GoldenSet,
  { facet, label, ...answer }: FacetAnswer,
): Promise<Saved> {
  // A trial on a copy gives the new letters. The digest ensures that the save starts from the same state.
  const copy = structuredClone(findSelectCase(set, answer.case));
  const inGroups = setApart(copy, findFacet(settings.facets, facet), matchFacets(settings.facets, [copy]));
  // The finding lists the accepted products alone.
  const listed = copy.candidates.filter(
    (one) => one.label === 'accept' && inGroups.includes(one.group ?? ''),
  );
  const { edits } = relabelling(copy, listed, label, [
    ...new Set(listed.flatMap(({ group }) => group ?? [])),
  ]);
  return saveEdit({ ...answer, dir, edit: [{ type: 'set-apart', facet }, ...edits.map(({ edit }) => edit)] });
}
