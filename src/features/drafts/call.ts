import type { Draft } from '../../../servers/drafts/contract/draft.ts';
import {
  DRAFT_PROBLEMS,
  type DraftInput,
  type DraftOutput,
  type DraftProblem,
  type DraftToolName,
} from '../../../servers/drafts/contract/tools.ts';
import { FinalError, messageOf, NotApproved, Refusal, ToolError } from '../../core/errors.ts';
import { CALLED_OFF, UNDELIVERED } from '../../core/types/delivery.ts';
import { PARTLY_DONE } from '../../core/types/tool.ts';
import type { CallOptions, Reader, StepContext } from '../../core/types/workflow.ts';
import { messages } from '../../core/wording/index.ts';

/** A server's own refusal, in the person's language. Any other error is returned as it is. */
export function translated(reader: Reader, error: unknown): unknown {
  const code = error instanceof ToolError ? error.code : null;
  if (code === UNDELIVERED || code === PARTLY_DONE) return new FinalError(messageOf(error));
  if (code === CALLED_OFF) return new NotApproved('rejected');
  if (code === null || !Object.hasOwn(DRAFT_PROBLEMS, code)) return error;
  return new Refusal(messages(reader.language).drafts.problem[code as DraftProblem]);
}

export async function callDrafts<Name extends DraftToolName>(
  reader: Reader,
  name: Name,
  args: DraftInput<Name>,
  options?: CallOptions,
): Promise<DraftOutput<Name>> {
  try {
    return (await reader.call(name, args, options)).output as DraftOutput<Name>;
  } catch (error) {
    throw translated(reader, error);
  }
}

/** The draft, provided that all who can read the task's thread may see it. */
export async function readDraft(task: StepContext, draft: number, version?: number): Promise<Draft> {
  const found = await callDrafts(task, 'drafts.read', { draft, version });
  if (task.inChannel && found.channel !== task.origin.channel)
    throw new Refusal(messages(task.language).drafts.notHere);
  return found;
}
