import { expect, test } from 'vitest';
import { formatPolicies, makePolicies, parsePolicies, policyFor, stalePolicies } from './policies.ts';

const caseOf = (query, groups, standing = 'train') => ({
  kind: 'select',
  query,
  standing,
  groups: groups.map(([name, label, facet], index) => ({
    letter: 'ABCDE'[index],
    name,
    facet,
    decision: label && { by: 'a', at: '', label },
  })),
  candidates: groups.map(([name, label], index) => ({ id: name, name, group: 'ABCDE'[index], label })),
});
const lines = (...cases) => makePolicies({ cases }).policies;
const plain = [['sade', 'accept']];

test('a policy names the decided groups, and a wholly rejected facet once', () => {
  const yogurt = caseOf('yoğurt', [
    ['sade, süzme', 'accept'],
    ['7" "kova"', 'reject'],
    ['multipack: sade', 'reject', 'multipack'],
    ['multipack: çilekli', 'reject', 'multipack'],
    ['unanswered'],
  ]);
  expect(lines(yogurt)).toEqual({ yoğurt: `Accept "sade", "süzme". Reject "7' 'kova'", "multipack".` });
  yogurt.groups[2].decision.label = 'accept';
  for (const one of yogurt.candidates) if (one.group === yogurt.groups[2].letter) one.label = 'accept';
  expect(lines(yogurt).yoğurt).toMatch(/"sade multipack"\. Reject .*"çilekli multipack"\.$/);
});

test('holdout and seen terms get none, not even through a train term with their key', () => {
  const cases = [
    caseOf('süt', plain, 'holdout'),
    caseOf('çay', plain, 'seen'),
    caseOf('ılık', plain, 'holdout'),
    caseOf('ilik', plain),
    caseOf('çikolatalı süt', plain),
  ];
  expect(Object.keys(lines(...cases))).toEqual(['çikolatalı süt']);
});

test('labels without groups give the words that tell the two sides apart', () => {
  const names = {
    accept: ['Ova Sade Ayran 1 L', 'Dağ Sade Ayran'],
    reject: ['Ova Naneli Ayran', 'Dağ Kefir'],
  };
  const candidates = Object.entries(names).flatMap(([label, list]) => list.map((name) => ({ name, label })));
  expect(lines({ kind: 'select', query: 'ayran', standing: 'train', candidates })).toEqual({
    ayran: 'Accept "sade". Reject "kefir", "naneli".',
  });
});

test('a term is found by its spelling, then by its key, and is always plain text', () => {
  const cases = [caseOf('ılık', plain), caseOf('ilik', [['kemik', 'accept']]), caseOf('__proto__', plain)];
  const policies = parsePolicies(formatPolicies(makePolicies({ cases })), 'p.json');
  expect(policyFor(policies, 'ılık')).toBe('Accept "sade".');
  expect(policyFor(policies, 'ilik')).toBe('Accept "kemik".');
  expect(policyFor(policies, ' __PROTO__')).toBe('Accept "sade".');
  expect(policyFor(policies, 'constructor')).toBeNull();
});

test('stale terms are the changed, the missing and the surplus', () => {
  const policies = makePolicies({ cases: ['same', 'changed', 'gone'].map((query) => caseOf(query, plain)) });
  const cases = [caseOf('same', plain), caseOf('changed', [['sade', 'reject']]), caseOf('new', plain)];
  expect(stalePolicies(policies, { cases })).toEqual(['changed', 'new', 'gone']);
});

test.each([
  ['<<<<<<< ours', /not valid JSON/],
  ['{"süt": "Accept"}', /looks like/],
  ['{"format": 1, "policies": {"süt": 1}}', /"süt" is not text/],
  ['{"format": 2}', /newer mihenk/],
])('%s is refused', (text, message) => {
  expect(() => parsePolicies(text, 'p.json')).toThrow(message);
});
