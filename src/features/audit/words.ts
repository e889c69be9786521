import type { Block, Document } from '../../report/document.ts';
import { amount } from '../../report/numbers.ts';
import { outcomeWords } from '../../report/verdict/badge.ts';
import type { FacetAudit } from '../../tasks/common/audit.ts';
import { count, examples, grouped, percent, shellWord } from '../../text/phrases.ts';
import type { Audit, Finding } from './audit.ts';

const FINDINGS_SHOWN = 8;

export function describeAudit(result: Audit, most = FINDINGS_SHOWN): Document {
  const { cases, findings } = result;
  return [
    { type: 'heading', text: `Audit · ${count(cases, 'case')}, ${count(findings.length, 'finding')}` },
    ...describeFacets(result.facets),
    ...describeFindings(result, most),
    ...verdictDependence(result).map(
      (text): Block => ({ type: 'text', text, tone: result.verdict?.restsOn.length ? 'warning' : undefined }),
    ),
    ...auditNotes(result).map((text): Block => ({ type: 'text', tone: 'quiet', text })),
    ...nextSteps(result),
  ];
}

export function describeFacets(facets: FacetAudit[]): Block[] {
  if (facets.length === 0) return [];
  const table: Block = {
    type: 'table',
    align: 'lrrrrrll',
    head: ['facet', 'cases', 'asked', 'accepted', 'rejected', 'never asked', 'dissenters', 'blanket answers'],
    rows: facets.map(({ name, cases, asked, accepted, rejected, neverAsked, dissenters, blanket }) => [
      name,
      ...[cases, asked, accepted, rejected, neverAsked.length].map((n) => grouped(n)),
      ...[dissenters, blanket].map((queries) => examples(queries, 2) || '–'),
    ]),
  };
  if (!facets[0]?.proposed) return [table];
  const settings = facets.map(({ name, pattern }) => `  ${name}: '${pattern}'`);
  return [
    table,
    { type: 'text', text: 'These facets are proposed from the names. Put those that matter in mihenk.yaml:' },
    { type: 'verbatim', text: ['facets:', ...settings].join('\n') },
  ];
}

/** How far a finding could move the latest verdict, if at all. */
export function stakeWords({ stake }: Finding): string {
  return stake > 0
    ? `At stake in the latest verdict: ${amount(stake)} ${stake === 1 ? 'error' : 'errors'} a repeat.`
    : '';
}

function describeFindings({ findings, unlabelled }: Audit, most: number): Block[] {
  if (findings.length === 0 && unlabelled.candidates === unlabelled.of)
    return [{ type: 'text', text: 'There is no label or check to audit yet.' }];
  if (findings.length === 0) return [{ type: 'text', tone: 'good', text: 'No label is in doubt.' }];
  const lines = findings
    .slice(0, most)
    .map((one, index) => `${index + 1}. ${one.text} ${stakeWords(one)}`.trim());
  if (findings.length > most) lines.push(`And ${grouped(findings.length - most)} more; --all lists them.`);
  return [
    ...lines.map((text): Block => ({ type: 'text', text })),
    { type: 'heading', text: 'The latest verdict' },
  ];
}

/** Whether the latest verdict rests on the findings, which are named by their rank. */
export function verdictDependence({ verdict, findings }: Audit): string[] {
  if (findings.length === 0) return [];
  if (!verdict)
    return ['There is none whose replies are in this store, so findings are ranked by doubt alone.'];
  const name = `${verdict.candidate} against ${verdict.baseline} (${outcomeWords(verdict)}${verdict.holdout ? `, holdout: ${verdict.holdout}` : ''})`;
  if (verdict.restsOn.length === 0)
    return [`${name} stands when any of the weightiest findings is settled the other way.`];
  const ranks = new Map(findings.map(({ id }, index) => [id, index + 1]));
  return verdict.restsOn.map((dependence) => {
    const numbers = dependence.findings.map((id) => ranks.get(id) ?? 0).sort((a, b) => a - b);
    const last = numbers.length > 6 ? `${grouped(numbers.splice(5).length)} more` : numbers.pop();
    const which =
      numbers.length > 0 ? `findings ${numbers.join(', ')} and ${last} together` : `finding ${last}`;
    return `${name} rests on ${which}: with those labels changed, the same replies give "${outcomeWords(dependence)}".`;
  });
}

/** The small print: what is unlabelled, what was settled, and whose decisions were read. */
export function auditNotes({ unlabelled, settled, variants, unread }: Audit): string[] {
  const { candidates, of, cases, stake } = unlabelled;
  const notes = [
    candidates > 0 &&
      `${grouped(candidates)} of ${count(of, 'candidate')} (${percent(candidates / of, 1)}) have no label, most in ${examples(cases.slice(0, 2))}.` +
        (stake > 0 ? ` The latest verdict's variants differ on ${amount(stake)} of them a repeat.` : ''),
    settled > 0 &&
      `${count(settled, 'finding')} that someone chose to leave ${settled === 1 ? 'is' : 'are'} not listed.`,
    variants.length > 0
      ? `Labels were checked against the stored decisions of ${examples(variants)}. No model was called.`
      : 'No variant has stored decisions yet, so labels were checked only against one another.',
    ...unread.map((problem) => `Not read: ${problem}`),
  ];
  return notes.filter((note) => note !== false);
}

function nextSteps({ findings, variants, unlabelled }: Audit): Block[] {
  if (unlabelled.candidates === unlabelled.of) return [{ type: 'next', command: 'mihenk label' }];
  const buried = findings.find(({ kind }) => kind === 'buried');
  const steps: (Block | false)[] = [
    findings.some(({ kind }) => kind !== 'buried') && {
      type: 'next',
      command: 'mihenk label --review',
      why: 'settle the findings one by one',
    },
    buried !== undefined && {
      type: 'next',
      command: `mihenk label --ask ${shellWord(buried.facet ?? '')}`,
      why: 'ask where it is buried',
    },
    findings.length === 0 &&
      (variants.length > 0
        ? { type: 'next', command: 'mihenk history', why: "see past verdicts under today's labels" }
        : { type: 'next', command: 'mihenk run VARIANT', why: 'its replies can then cast doubt on labels' }),
  ];
  return steps.filter((step) => step !== false);
}
