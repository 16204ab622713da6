import type { Draft } from '../../../servers/drafts/contract/draft.ts';
import { DRAFT_PROBLEMS, type DRAFT_TOOLS, type DraftProblem } from '../../../servers/drafts/contract/tools.ts';
import {
  CALLED_OFF,
  FinalError,
  NotApproved,
  PARTLY_DONE,
  Refusal,
  type StepContext,
  type ToolError,
  typedCall,
  UNDELIVERED,
} from '../../index.ts';
import type { Language } from '../../lib/text/language.ts';
import { messages } from './wording.ts';

/** A server's own refusal, in the person's language. */
export function explainRefusal({ code, message }: ToolError, language: Language): Error | undefined {
  if (code === UNDELIVERED || code === PARTLY_DONE) return new FinalError(message);
  if (code === CALLED_OFF) return new NotApproved('rejected');
  if (code === null || !Object.hasOwn(DRAFT_PROBLEMS, code)) return undefined;
  return new Refusal(messages(language).drafts.problem[code as DraftProblem]);
}

export const callDrafts = typedCall<typeof DRAFT_TOOLS>({ prefix: '', explain: explainRefusal });

/** The draft, provided that all who can read the task's thread may see it. */
export async function readDraft(task: StepContext, draft: number, version?: number): Promise<Draft> {
  const found = await callDrafts(task, 'drafts.read', { draft, version });
  if (task.inChannel && found.channel !== task.origin.channel)
    throw new Refusal(messages(task.language).drafts.notHere);
  return found;
}
