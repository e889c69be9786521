import type { Reply } from '../models/model.ts';
import type { ModelSettings, Surroundings } from '../models/settings.ts';
import type { Prompt } from './call.ts';
export interface GraderSettings extends Surroundings {
  grader?: ModelSettings;
}

/** One reply a prompt, stored, retried and budgeted like any other. One that does not serve is asked again, a few times. */
export type Ask = (
  model: ModelSettings,
  prompts: Prompt[],
  serves?: (reply: Reply) => boolean,
) => Promise<Reply[]>;
