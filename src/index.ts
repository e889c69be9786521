// The library: what docs/reference/library.md lists, with the types of each function's options and result.

export { IncompleteError, InputError } from './errors.ts';
export { type Checked, check } from './jobs/check.ts';
export { type Commented, type CommentOptions, comment } from './jobs/comment.ts';
export { type CompareManyResult, type CompareResult, compare, compareMany } from './jobs/compare/compare.ts';
export { compareShard, estimateCompare } from './jobs/compare/estimate.ts';
export type { CompareManyOptions, CompareOptions } from './jobs/compare/prepare.ts';
export type { CompareResultsOptions, ResultsVerdict } from './jobs/compare/results.ts';
export { type Ablation, ablate, estimateAblate } from './jobs/diagnose/ablate.ts';
export type { AblateOptions } from './jobs/diagnose/ablate-plan.ts';
export { type Audit, audit } from './jobs/diagnose/audit.ts';
export { type Explanation, estimateExplain, explain } from './jobs/diagnose/explain.ts';
export type { ExplainOptions } from './jobs/diagnose/explain-plan.ts';
export { type History, type HistoryOptions, history } from './jobs/diagnose/history.ts';
export { type Settled, type SettleOptions, settleFinding } from './jobs/diagnose/settle.ts';
export {
  type Confirmation,
  type ConfirmOptions,
  confirmHoldout,
  estimateConfirm,
} from './jobs/holdout/confirm.ts';
export { estimateGap, type Gap, type GapOptions, holdoutGap } from './jobs/holdout/gap.ts';
export {
  type Burned,
  type BurnOptions,
  burnHoldout,
  type HoldoutStatus,
  holdoutStatus,
  type WaiveOptions,
  waiveLine,
} from './jobs/holdout/status.ts';
export { estimateImprove, type Improvement, type ImproveOptions, improve } from './jobs/improve/improve.ts';
export { type InitOptions, type InitResult, init } from './jobs/init.ts';
export { estimateGroup, type GroupOptions, type GroupResult, group } from './jobs/labelling/group.ts';
export { type LabelOptions, type LabelResult, label } from './jobs/labelling/label.ts';
export { type PoliciesResult, writePolicies } from './jobs/labelling/policies.ts';
export {
  getQuestion,
  type ListQuestionsOptions,
  listQuestions,
  type QuestionOptions,
  type Saved,
  type SaveEditOptions,
  saveEdit,
} from './jobs/labelling/questions.ts';
export { type SplitOptions, type SplitResult, split } from './jobs/labelling/split.ts';
export { type MergeOptions, type MergeResult, merge } from './jobs/merge.ts';
export type { ReviewAnswer } from './jobs/review/answers.ts';
export type { ReviewQuestion } from './jobs/review/questions.ts';
export { type Reviewed, type ReviewOptions, review } from './jobs/review/review.ts';
export { estimateRun, type RunOptions, type RunResult, run, runShard } from './jobs/run.ts';
export type { DryRun } from './jobs/session.ts';
export type { ShardOptions, ShardResult } from './jobs/shard.ts';
export { type ExportedStore, type ExportStoreOptions, exportStore } from './jobs/store/export.ts';
export { type MergedStores, type MergeStoresOptions, mergeStores } from './jobs/store/merge.ts';
export { type PrunedStore, type PruneStoreOptions, pruneStore } from './jobs/store/prune.ts';
export type { SweepOptions } from './jobs/sweep/plan.ts';
export { estimateSweep, type Sweep, sweep, sweepShard } from './jobs/sweep/sweep.ts';
export { type ExportOptions, type ExportResult, exportTable } from './jobs/tables/export-table.ts';
export { type FreezeOptions, type FreezeResult, freeze } from './jobs/tables/freeze.ts';
export { type ImportOptions, type ImportResult, importTable } from './jobs/tables/import-table.ts';
export { type CompareFunctionsOptions, compareFunctions } from './report/functions.ts';
export { compareResults } from './report/results.ts';
export { type Reported, type ReportOptions, report } from './report/write.ts';
export type { ResultRow } from './results/table.ts';
export type { CheckFunction } from './tasks/answer/grade.ts';
export type { SearchFunction } from './tasks/select/freeze/module-source.ts';
export type { Question } from './tasks/select/label/question.ts';
export type { Parser } from './variants/read-reply.ts';
