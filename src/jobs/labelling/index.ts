export type { Edit } from '../../golden/label/edit.ts';
export type { GroupView, Member, Question, QuestionStatus } from '../../golden/label/question.ts';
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
