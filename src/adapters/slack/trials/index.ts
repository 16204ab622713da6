import type { KnownBlock } from '@slack/types';
import { WebAPIPlatformError, type WebClient } from '@slack/web-api';
import type { View } from '../../../core/types/view.ts';
import { messageOf } from '../../../lib/errors.ts';
import { newId } from '../../../lib/ids.ts';
import { streamText } from '../agent/stream-text.ts';
import { errorCode, patiently } from '../api.ts';
import { renderParts, renderSummary, withBlockIds } from '../blocks.ts';
import { download } from '../downloads.ts';
import { metadata, NO_UNFURL } from '../outbox/poster.ts';
import { paginate } from '../pages.ts';
import { fixFor, type Trial } from './fixes.ts';
import * as samples from './samples.ts';

const REPORT = 'Errand then falls back to plainer text. Please report this output as a bug.';

export interface Verdict extends Trial {
  passed: boolean;
  detail: string;
}

interface Place {
  client: WebClient;
  person: string;
  channel: string;
  threadTs: string;
}

/** Sends each kind of message to the person's DM, drawn by the code that draws the real ones. */
export async function* tryEachKind(client: WebClient, person: string): AsyncGenerator<Verdict> {
  const place: Place = { client, person, channel: '', threadTs: '' };
  const id = newId();
  yield await tryOut({ name: 'post', scope: 'chat:write and im:write' }, async () => {
    const opened = await patiently(() => client.conversations.open({ users: person }));
    place.channel = opened.channel?.id ?? '';
    place.threadTs = await post(place, samples.OPENING, id);
    return `the samples are in a thread of ${person}'s DM with Errand`;
  });
  if (!place.threadTs) return;
  yield* tryMessages(place, id);
  yield* tryFiles(place);
  yield* tryAgentFeatures(place);
}

async function* tryMessages(place: Place, firstId: string): AsyncGenerator<Verdict> {
  const { client, person, channel, threadTs } = place;
  yield await tryOut(
    { name: 'look-up', scope: 'im:history', fix: 'Without it, a post that gets no reply may show twice.' },
    async () => {
      const payload = (await readBack(place, threadTs))?.metadata?.event_payload as { id?: string } | undefined;
      if (payload?.id !== firstId) throw new Error('The message came back without its metadata.');
      return 'a message can be found again by its metadata';
    },
  );
  const views = {
    card: samples.cardSample(person),
    Markdown: samples.MARKDOWN,
    table: samples.TABLE,
    'full page': samples.LONG,
  };
  for (const [name, view] of Object.entries(views)) {
    yield await tryOut({ name, fix: REPORT }, async () => void (await post(place, view)));
  }
  let spare = '';
  yield await tryOut({ name: 'edit' }, async () => {
    spare = await post(place, samples.TO_DELETE);
    await edit(place, spare, samples.EDITED);
  });
  if (spare) {
    yield await tryOut({ name: 'deletion' }, async () => {
      await patiently(() => client.chat.delete({ channel, ts: spare }));
    });
  }
  yield await tryOut({ name: 'ephemeral' }, async () => {
    const message = { channel, user: person, thread_ts: threadTs, ...(await render(samples.EPHEMERAL, newId())) };
    await patiently(() => client.chat.postEphemeral(message));
  });
  yield await tryOut({ name: 'permalink' }, async () => {
    return (await patiently(() => client.chat.getPermalink({ channel, message_ts: threadTs }))).permalink;
  });
}

async function* tryFiles({ client, channel, threadTs }: Place): AsyncGenerator<Verdict> {
  const { name, content } = samples.FILE;
  let id: string | undefined;
  yield await tryOut({ name: 'upload', scope: 'files:write', fix: 'Exports and charts need uploads.' }, async () => {
    const file = { file: Buffer.from(content), filename: name, channel_id: channel, thread_ts: threadTs };
    id = (await patiently(() => client.filesUploadV2(file))).files[0]?.files?.[0]?.id;
    if (!id) throw new Error('Slack gave the file no id.');
  });
  if (!id) return;
  const stub = { id, name, size: 0, url: null };
  yield await tryOut(
    { name: 'download', scope: 'files:read', fix: 'Imports and attachments need downloads.' },
    async () => {
      const bytes = await patiently(() => download(client, stub, 1_000_000));
      if (!bytes || !Buffer.from(content).equals(bytes))
        throw new Error('What came back is not the file that was sent.');
    },
  );
}

async function* tryAgentFeatures(place: Place): AsyncGenerator<Verdict> {
  const { client, channel, threadTs: thread_ts } = place;
  const optional = (name: string, instead: string): Trial => ({
    name,
    optional: true,
    fix: `Errand ${instead} instead. It may take "errand manifest --agent", or a paid plan.`,
  });
  yield await tryOut(optional('feedback buttons', 'shows plain buttons'), async () => {
    await post(place, samples.FEEDBACK);
  });
  yield await tryOut(optional('agent status', 'shows its card'), async () => {
    const set = (status: 'processing' | 'suspended' | 'active') =>
      patiently(() => client.agents.sessions.setStatus({ channel_id: channel, thread_ts, status }));
    await set('processing');
    await set('suspended').finally(() => set('active'));
  });
  let stopped: string | undefined;
  yield await tryOut(optional('stream', 'posts and edits'), async () => {
    const [first, more] = samples.STREAMED.map(streamText);
    const { ts = '' } = await patiently(() => client.chat.startStream({ channel, thread_ts, markdown_text: first }));
    try {
      await patiently(() => client.chat.appendStream({ channel, ts, markdown_text: more }));
    } finally {
      await patiently(() => client.chat.stopStream({ channel, ts }));
      stopped = ts;
    }
  });
  const ts = stopped;
  if (!ts) return;
  const stray = 'A stream whose start gets no reply may be left beside its answer.';
  yield await tryOut({ name: 'stream look-up', optional: true, fix: stray }, async () => {
    if (!('streaming_state' in ((await readBack(place, ts)) ?? {}))) throw new Error('It has no streaming_state.');
  });
  yield await tryOut({ name: 'edit of a stream', fix: 'Streamed answers end with such an edit.' }, () =>
    edit(place, ts, { summary: 'Stream', parts: [{ kind: 'markdown', text: samples.STREAMED.join('') }] }),
  );
}

async function tryOut(trial: Trial, send: () => Promise<unknown>): Promise<Verdict> {
  try {
    const detail = await send();
    return { ...trial, passed: true, detail: typeof detail === 'string' ? detail : 'Slack took it' };
  } catch (error) {
    const fix = fixFor(error, trial);
    if (!(error instanceof WebAPIPlatformError)) return { ...trial, passed: false, detail: messageOf(error), fix };
    const details = error.data.response_metadata?.messages ?? [];
    return { ...trial, passed: false, detail: [`Slack refused it (${errorCode(error)}).`, ...details].join('\n'), fix };
  }
}

async function render(view: View, messageId: string): Promise<{ text: string; blocks: KnownBlock[] }> {
  const [page = []] = paginate(await renderParts(view, new Map()));
  const blocks = withBlockIds(page, { messageId, version: 1, owner: null }, 1);
  return { text: renderSummary(view, new Map()), blocks };
}

async function post({ client, channel, threadTs }: Place, view: View, id = newId()): Promise<string> {
  const message = { channel, thread_ts: threadTs || undefined, ...(await render(view, id)), ...metadata({ id }) };
  const { ts } = await patiently(() => client.chat.postMessage({ ...message, ...NO_UNFURL }));
  if (!ts) throw new Error('Slack gave the message no ts.');
  return ts;
}

async function edit({ client, channel }: Place, ts: string, view: View): Promise<void> {
  const id = newId();
  const message = { channel, ts, ...(await render(view, id)), ...metadata({ id }) };
  await patiently(() => client.chat.update(message));
}

async function readBack({ client, channel, threadTs }: Place, ts: string) {
  const query = { channel, ts: threadTs, include_all_metadata: true };
  const { messages = [] } = await patiently(() => client.conversations.replies(query));
  return messages.find((message) => message.ts === ts);
}
