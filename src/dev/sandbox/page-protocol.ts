/** What the page and the server say to each other. */
import { z } from 'zod';
import type { View } from './content/block-types.ts';
import type { Channel, Person, SandboxMessage, Trouble } from './model.ts';

/** The workspace as one person sees it. Messages come as changes since the last update on that connection. */
export interface PageUpdate {
  me: Person;
  people: Person[];
  channels: Channel[];
  botUserId: string;
  botConnected: boolean;
  trouble: Trouble;
  home?: View;
  modal?: View;
  changed: SandboxMessage[];
  removed: string[];
}

const id = z.string().min(1);
const value = z.union([z.string(), z.array(z.string()), z.null()]);
const values = z.record(z.string(), value);

export const pageAction = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('say'),
    channel: id,
    text: z.string(),
    threadTs: id.optional(),
    files: z.array(z.object({ name: id, base64: z.string() })),
  }),
  z.object({ type: z.literal('edit'), channel: id, ts: id, text: z.string().min(1) }),
  z.object({ type: z.literal('command'), channel: id, command: id, text: z.string(), threadTs: id.optional() }),
  z.object({ type: z.literal('shortcut'), channel: id, ts: id, callbackId: id }),
  z.object({
    type: z.literal('operate'),
    /** `home`, `modal` or a message's ts. */
    surface: id,
    blockId: id,
    actionId: id,
    value: value.optional(),
    values: values.optional(),
  }),
  z.object({ type: z.literal('stop'), channel: id, threadTs: id }),
  z.object({ type: z.literal('open_tab'), tab: z.enum(['home', 'messages']) }),
  z.object({ type: z.literal('submit'), values }),
  z.object({ type: z.literal('close_modal') }),
  z.object({
    type: z.literal('trouble'),
    trouble: z
      .object({
        rateLimits: z.boolean(),
        droppedReplies: z.boolean(),
        doubleDelivery: z.boolean(),
        noAgentFeatures: z.boolean(),
        refusal: z.object({ method: id, error: id }).nullable(),
      })
      .partial(),
  }),
]);

export type PageAction = z.infer<typeof pageAction>;
