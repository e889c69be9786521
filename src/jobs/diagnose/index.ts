export type { Choice, FindingKind, Product } from '../../diagnose/finding.ts';
export type { Dependence, Outcome } from '../../diagnose/stakes.ts';
export { type Audit, audit, type FacetAudit, type Finding } from './audit.ts';
export type { FreshCost } from './fresh-cost.ts';
export { type History, type HistoryOptions, history, type PastVerdict } from './history.ts';
export { type Settled, type SettleOptions, settleFinding, unsettleFinding } from './settle.ts';
