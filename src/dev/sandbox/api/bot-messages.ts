/** What the bot does to messages, whether through the Web API, a response URL or an ack. */
import { z } from 'zod';
import { acceptBlocks } from '../content/validate.ts';
import { APP } from '../identity.ts';
import type { Metadata, SandboxFile, SandboxMessage } from '../model.ts';
import { SlackError } from '../slack-error.ts';
import type { Content, History } from '../state/history.ts';
import type { Workspace } from '../workspace.ts';
import { type Args, optional } from './arguments.ts';

const MAX_POSTED_TEXT = 40_000;

const metadataSchema = z.object({ event_type: z.string().min(1), event_payload: z.record(z.string(), z.unknown()) });

interface Placement {
  channel: string;
  ephemeralTo?: string;
  files?: SandboxFile[];
}

export function postAsBot(args: Args, placement: Placement, workspace: Workspace): SandboxMessage {
  const { history, events } = workspace;
  const content = contentOf(args, placement.files !== undefined, workspace);
  const thread_ts = threadOf(args, placement.channel, history);
  const message = history.add(
    { ...placement, ...content, thread_ts, user: APP.botUserId, bot_id: APP.botId },
    {
      linkNames: args.link_names === true || args.parse === 'full',
      unfurl: args.unfurl_links !== false || args.unfurl_media !== false,
    },
  );
  void events.posted(message);
  return message;
}

/** Text without blocks erases the blocks; text and metadata that are left out stay. */
export function reviseAsBot(args: Args, previous: SandboxMessage, workspace: Workspace): SandboxMessage {
  const { history, events } = workspace;
  const { text, blocks, metadata = previous.metadata } = contentOf(args, false, workspace);
  const message = history.revise(previous, { text: text || previous.text, blocks, metadata });
  void events.changed(previous, message);
  return message;
}

export function deleteAsBot(message: SandboxMessage, { history, events }: Workspace): void {
  history.remove(message.ts);
  void events.deleted(message);
}

function threadOf(args: Args, channel: string, history: History): string | undefined {
  const ts = optional(args, 'thread_ts');
  const thread = ts && history.threadOf(channel, ts);
  if (ts && !thread) throw new SlackError('thread_not_found');
  return thread;
}

export function contentOf(args: Args, mayBeEmpty: boolean, { trouble }: Workspace): Content {
  const text = (optional(args, 'text') ?? '').slice(0, MAX_POSTED_TEXT);
  if (args.blocks !== undefined && !Array.isArray(args.blocks)) throw new SlackError('invalid_blocks_format');
  const blocks = args.blocks?.length ? acceptBlocks(args.blocks) : undefined;
  if (trouble.noAgentFeatures && blocks?.some(({ type }) => type === 'context_actions'))
    throw new SlackError('invalid_blocks', ['[ERROR] unsupported type: context_actions']);
  if (!text && !blocks && !mayBeEmpty) throw new SlackError('no_text');
  return { text, blocks, metadata: metadataOf(args.metadata) };
}

function metadataOf(input: unknown): Metadata | undefined {
  const result = metadataSchema.optional().safeParse(input);
  if (!result.success) throw new SlackError('invalid_metadata_format');
  return result.data;
}
