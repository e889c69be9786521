// The library: what docs/reference/library.md lists, with the types of each function's options and result.

export type { InlineCase as Case } from './cases/inline.ts';
export { IncompleteError, InputError } from './errors.ts';
export { type Ablation, ablate, estimateAblate } from './features/ablate/ablate.ts';
export type { AblateOptions } from './features/ablate/plan.ts';
export { type Audit, audit } from './features/audit/audit.ts';
export { type Settled, type SettleOptions, settleFinding } from './features/audit/settle.ts';
export { type Checked, check } from './features/check/check.ts';
export {
  type CompareManyResult,
  type CompareResult,
  compare,
  compareMany,
} from './features/compare/compare.ts';
export { compareShard, estimateCompare } from './features/compare/estimate.ts';
export { type CompareFunctionsOptions, compareFunctions } from './features/compare/functions.ts';
export type { CompareManyOptions, CompareOptions } from './features/compare/options.ts';
export type { AnyVerdict as Verdict } from './features/compare/result.ts';
export {
  type CompareResultsOptions,
  compareResults,
  type ResultsVerdict,
} from './features/compare/results.ts';
export { type Explanation, estimateExplain, explain } from './features/explain/explain.ts';
export type { ExplainOptions } from './features/explain/plan.ts';
export { type ExportOptions, type ExportResult, exportTable } from './features/export/export-table.ts';
export { type History, type HistoryOptions, history } from './features/history/history.ts';
export {
  type Confirmation,
  type ConfirmOptions,
  confirmHoldout,
  estimateConfirm,
} from './features/holdout/confirm.ts';
export { estimateGap, type Gap, type GapOptions, holdoutGap } from './features/holdout/gap.ts';
export {
  type Burned,
  type BurnOptions,
  burnHoldout,
  type HoldoutStatus,
  holdoutStatus,
  type WaiveOptions,
  waiveLine,
} from './features/holdout/status.ts';
export { type ImportOptions, type ImportResult, importTable } from './features/import/import-table.ts';
export {
  estimateImprove,
  type Improvement,
  type ImproveOptions,
  improve,
} from './features/improve/improve.ts';
export { type InitOptions, type InitResult, init } from './features/init/init.ts';
export { type MergeOptions, type MergeResult, merge } from './features/merge/merge.ts';
export { type Commented, type CommentOptions, comment } from './features/report/comment.ts';
export { type Reported, type ReportOptions, report } from './features/report/report.ts';
export type { ReviewAnswer } from './features/review/answers.ts';
export type { ReviewQuestion } from './features/review/questions.ts';
export { type Reviewed, type ReviewOptions, review } from './features/review/review.ts';
export { estimateRun, type RunOptions, type RunResult, run, runShard } from './features/run/run.ts';
export { type SplitOptions, type SplitResult, split } from './features/split/split.ts';
export { type ExportedStore, type ExportStoreOptions, exportStore } from './features/store/export.ts';
export { type MergedStores, type MergeStoresOptions, mergeStores } from './features/store/merge.ts';
export { type PrunedStore, type PruneStoreOptions, pruneStore } from './features/store/prune.ts';
export type { SweepOptions } from './features/sweep/plan.ts';
export { estimateSweep, type Sweep, sweep, sweepShard } from './features/sweep/sweep.ts';
export type { DryRun } from './project/session.ts';
export type { ShardOptions, ShardResult } from './project/shard.ts';
export type { Scorer } from './scorers/scorer.ts';
export { type FreezeOptions, type FreezeResult, freeze } from './search/freeze/freeze.ts';
export type { SearchFunction } from './search/freeze/module-source.ts';
export { estimateGroup, type GroupOptions, type GroupResult, group } from './search/group/group.ts';
export { type LabelOptions, type LabelResult, label } from './search/label/label.ts';
export {
  getQuestion,
  type ListQuestionsOptions,
  listQuestions,
  type QuestionOptions,
} from './search/label/list-questions.ts';
export type { Question } from './search/label/question.ts';
export {
  type Saved,
  type SaveEditOptions,
  saveEdit,
} from './search/label/save-edit.ts';
export { type PoliciesResult, writePolicies } from './search/policies/write-policies.ts';
export type { ResultRow } from './sources/results/table.ts';
export type { Parser } from './sources/variant/read-reply.ts';
export type { CheckFunction } from './tasks/answer/grade.ts';
