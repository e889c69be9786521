import type { ModelRequest, Reply } from '../models/model.ts';
import { modelRef } from '../models/model-ref.ts';
import type { ModelSettings } from '../models/settings.ts';
import { type Call, requestDigest } from '../run/call.ts';
import type { Session } from './session.ts';

export type Prompt = Omit<ModelRequest, 'input' | 'options'>;

/** The calls for prompts that belong to no variant, such as a grader's. `session.estimate` prices them. */
export function modelCalls(session: Session, settings: ModelSettings, prompts: Prompt[]): Call[] {
  const responder = modelRef(settings, session.project);
  return prompts.map((prompt) => {
    const body = { ...prompt, options: settings.options, input: { query: '', candidates: [], policy: null } };
    const request = requestDigest(responder, '', body);
    return { responder, variant: settings.model, body, request, series: '', repeat: 0 };
  });
}

/** One reply a prompt, stored, retried and budgeted like any other. */
export async function askModel(
  session: Session,
  settings: ModelSettings,
  prompts: Prompt[],
): Promise<Reply[]> {
  const calls = modelCalls(session, settings, prompts);
  await session.obtain(calls);
  return calls.flatMap((call) => session.replies.get(call)?.reply ?? []);
}
