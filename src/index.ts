export { IncompleteError, InputError } from './errors.ts';
export type { AnswerCase, Candidate, Case, Check, GoldenSet, Label, SelectCase } from './golden/schema.ts';
export { type Checked, check } from './jobs/check.ts';
export {
  type Comparison,
  type Comparisons,
  compare,
  compareMany,
} from './jobs/compare/compare.ts';
export { estimateCompare } from './jobs/compare/estimate.ts';
export type { CompareManyOptions, CompareOptions } from './jobs/compare/setup.ts';
export { compareShard } from './jobs/compare/shard.ts';
export * from './jobs/diagnose/index.ts';
export type { DryRun } from './jobs/dry-run.ts';
export type { CheckFunction } from './jobs/grade.ts';
export { type Burned, type BurnOptions, burnHoldout } from './jobs/holdout/burn.ts';
export {
  type Confirmation,
  type ConfirmOptions,
  confirmHoldout,
  estimateConfirm,
} from './jobs/holdout/confirm.ts';
export { estimateGap, type Gap, type GapOptions, holdoutGap } from './jobs/holdout/gap.ts';
export { type HoldoutStatus, holdoutStatus } from './jobs/holdout/status.ts';
export { type InitOptions, type InitResult, init } from './jobs/init.ts';
export * from './jobs/labelling/index.ts';
export { estimateRun, type RunOptions, type RunResult, run, runShard } from './jobs/run.ts';
export type { CallOptions, Progress } from './jobs/session.ts';
export type { ShardOptions, ShardResult } from './jobs/shard.ts';
export { type Commented, type CommentOptions, comment } from './jobs/share/comment.ts';
export { type Reported, type ReportOptions, report } from './jobs/share/report.ts';
export * from './jobs/store/index.ts';
export type { SweepOptions } from './jobs/sweep/plan.ts';
export { estimateSweep, type Sweep, sweep, sweepShard } from './jobs/sweep/sweep.ts';
export * from './jobs/tables/index.ts';
export type { CaseInput, ShownCandidate, Usage } from './models/model.ts';
export type { ProjectOptions } from './project/project.ts';
export type { Summary } from './score/summary.ts';
export type { Parser } from './variants/read-reply.ts';
export type { Change, Reason, Verdict } from './verdict/verdict.ts';
