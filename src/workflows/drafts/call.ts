import { CALLED_OFF, UNDELIVERED } from '../../domain/delivery.ts';
import type { Draft } from '../../domain/draft.ts';
import {
  DRAFT_PROBLEMS,
  type DraftInput,
  type DraftOutput,
  type DraftProblem,
  type DraftToolName,
} from '../../domain/draft-tools.ts';
import { FinalError, messageOf, NotApproved, Refusal, ToolError } from '../../domain/errors.ts';
import { PARTLY_DONE } from '../../domain/tool.ts';
import type { CallOptions, Reader, StepContext } from '../../domain/workflow.ts';
import { messages } from '../../language/messages/index.ts';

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
