import { z } from 'zod';
import type { Action } from '../../core/types/view.ts';
import { TASK_ACTIONS } from '../../core/types/view.ts';

/** The outbox message that a block is part of. */
export interface BlockSource {
  messageId: string;
  version: number;
  /** Null when anyone who sees it may press its buttons. */
  owner: string | null;
}

const startSchema = z.object({
  name: z.string(),
  input: z.record(z.string(), z.unknown()),
  apart: z.boolean().optional(),
});

/** Slack wants new block ids with each update. They also make two clicks on one rendering one request. */
export function encodeBlockId({ messageId, version, owner }: BlockSource, index: number): string {
  return [messageId, version, owner ?? '', index].join('|');
}

export function decodeBlockId(blockId: string | undefined): BlockSource | null {
  const [messageId, version, owner] = blockId?.split('|') ?? [];
  return messageId && version ? { messageId, version: Number(version), owner: owner || null } : null;
}

/** An approval's button carries only its id: what is approved stays in the database. */
export function encodeAction(action: Action, index: number): { action_id: string; value: string } {
  switch (action.kind) {
    case 'answer':
    case 'fill':
      return { action_id: `${action.kind}:${action.choice}`, value: action.askId };
    case 'cancel':
    case 'retry':
    case 'fall_back':
    case 'take_over':
      return { action_id: action.kind, value: action.taskId };
    default:
      return {
        action_id: `${action.kind}:${index}`,
        value: JSON.stringify({ name: action.name, input: action.input, apart: action.apart }),
      };
  }
}

export function decodeAction(actionId: string, value: string): Action | null {
  const [kind, ...rest] = actionId.split(':');
  if (kind === 'run' || kind === 'form') {
    const start = startSchema.safeParse(parseJson(value)).data;
    return start ? { kind, ...start } : null;
  }
  if (!z.guid().safeParse(value).success) return null;
  if (kind === 'answer' || kind === 'fill') return { kind, askId: value, choice: rest.join(':') };
  const onTask = TASK_ACTIONS.find((known) => known === kind);
  return onTask ? { kind: onTask, taskId: value } : null;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
