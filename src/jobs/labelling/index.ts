export type { Edit } from '../../golden/label/edit.ts';
export type { GroupView, Member, Question, QuestionStatus } from '../../golden/label/question.ts';
export type { Agreement, Dispute } from '../../golden/label/second.ts';
export { estimateGroup, type GroupedCase, type GroupOptions, type GroupResult, group } from './group.ts';
export { type Answered, type LabelOptions, type LabelResult, label } from './label.ts';
export { type PoliciesResult, writePolicies } from './policies.ts';
export {
  getQuestion,
  type ListQuestionsOptions,
  listQuestions,
  type QuestionOptions,
  type QuestionRow,
  type Saved,
  type SaveEditOptions,
  saveEdit,
  type Undo,
  undoEdit,
} from './questions.ts';
export {
  type AnswersImported,
  type ExportQuestionsOptions,
  exportQuestions,
  type ImportAnswersOptions,
  importAnswers,
  type QuestionsExported,
} from './sheets.ts';
export { type SplitOptions, type SplitResult, split } from './split.ts';
