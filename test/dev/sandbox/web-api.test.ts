import { describe, expect, test } from '@jest/globals';
import type { types } from '@slack/bolt';
import {
  actions,
  BERLIN,
  button,
  clientOf,
  GENERAL,
  NEW_YORK,
  only,
  openSandbox,
  option,
  plain,
  RANDOM,
  refusal,
  section,
} from './harness.ts';

function times<Item>(count: number, make: (name: string) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(`n${index}`));
}

const rich = (...elements: object[]) => ({ type: 'rich_text', elements });
const words = (text: string) => ({ type: 'rich_text_section', elements: [{ type: 'text', text }] });
const cell = (text: string) => ({ type: 'raw_text', text });
const table = (...rows: object[][]) => ({ type: 'table', rows });

describe('Block Kit', () => {
  test('a message whose blocks hold too much text in all is refused', async () => {
    const { client } = await openSandbox();
    const blocks = times(5, () => section('x'.repeat(3000)));
    await expect(client.chat.postMessage({ channel: GENERAL, text: 'x', blocks })).rejects.toMatchObject(
      refusal('msg_blocks_too_long'),
    );
  });

  const atTheLimit: [string, number, (size: number) => types.AnyBlock[]][] = [
    ['blocks in a message', 50, (size) => times(size, section)],
    ['characters in a section', 3000, (size) => [section('x'.repeat(size))]],
    ['characters in a header', 150, (size) => [{ type: 'header', text: plain('x'.repeat(size)) }]],
    ['tables', 1, (size) => times(size, (name) => table([cell(name)]))],
    ['table rows', 100, (size) => [table(...times(size, (name) => [cell(name)]))]],
    ['table columns', 20, (size) => [table(times(size, cell))]],
    ['characters in a table', 10_000, (size) => [table([cell('x'.repeat(size))])]],
    [
      'list indents',
      8,
      (indent) => [rich({ type: 'rich_text_list', style: 'bullet', indent, elements: [words('x')] })],
    ],
    ['fields', 10, (size) => [{ type: 'section', fields: times(size, plain) }]],
    ['context elements', 10, (size) => [{ type: 'context', elements: times(size, plain) }]],
    ['actions', 25, (size) => [actions(...times(size, button))]],
    ['characters in a label', 75, (size) => [actions(button('x'.repeat(size)))]],
    ['characters in a value', 2000, (size) => [actions(button('Go', 'x'.repeat(size)))]],
    ['overflow options', 5, (size) => [actions({ type: 'overflow', options: times(size, option) })]],
    ['select options', 100, (size) => [actions({ type: 'static_select', options: times(size, option) })]],
    [
      'thousands of Markdown characters',
      12,
      (size) => times(size, () => ({ type: 'markdown', text: 'x'.repeat(1000) })),
    ],
  ];

  test.each(atTheLimit)('%s: takes %i and no more', async (_, limit, blocksOf) => {
    const { client } = await openSandbox();
    const post = (size: number) => client.chat.postMessage({ channel: GENERAL, text: 'x', blocks: blocksOf(size) });
    await expect(post(limit)).resolves.toMatchObject({ ok: true });
    await expect(post(limit + 1)).rejects.toMatchObject(refusal('invalid_blocks'));
  });

  const malformed: [string, types.AnyBlock[], string][] = [
    ['empty text', [section('')], '/blocks/0/text/text'],
    ['empty rich text', [rich(words(''))], '/blocks/0/elements/0/elements/0/text'],
    ['an empty cell', [table([cell('')])], '/blocks/0/rows/0/0/text'],
    [
      'a list in a list',
      [rich({ type: 'rich_text_list', style: 'bullet', elements: [{ ...words('x'), type: 'rich_text_list' }] })],
      '/blocks/0/elements/0/elements/0/type',
    ],
    ['an unknown type', [{ type: 'paragraph' }], '/blocks/0/type'],
    ['a repeated action_id', [actions(button('Go'), button('Go'))], 'action_id "Go"'],
    ['a repeated block_id', times(2, () => ({ type: 'divider', block_id: 'same' })), 'block_id "same"'],
    [
      'an initial option that is not offered',
      [actions({ type: 'static_select', options: [option('High')], initial_option: option('Low') })],
      'not among its options',
    ],
  ];

  test.each(malformed)('refuses %s and says where', async (_, blocks, detail) => {
    const { sandbox, client } = await openSandbox();
    await expect(client.chat.postMessage({ channel: GENERAL, text: 'x', blocks })).rejects.toMatchObject({
      data: { error: 'invalid_blocks', response_metadata: { messages: [expect.stringContaining(detail)] } },
    });
    expect(sandbox.messages()).toEqual([]);
  });
});

test('each token opens only its own methods', async () => {
  const { sandbox, client } = await openSandbox();
  await expect(client.auth.test()).resolves.toMatchObject({ team_id: sandbox.teamId, url: sandbox.url });
  await expect(client.apps.connections.open()).rejects.toMatchObject(refusal('not_allowed_token_type'));
  await expect(clientOf(sandbox, 'xoxb-other').auth.test()).rejects.toMatchObject(refusal('invalid_auth'));
  await expect(clientOf(sandbox, undefined).auth.test()).rejects.toMatchObject(refusal('not_authed'));
});

test('a JSON body is read like a form', async () => {
  const { sandbox, client } = await openSandbox();
  const message = { channel: GENERAL, text: 'x', blocks: [section('y')], unfurl_links: false };
  await client.chat.postMessage(message);
  await fetch(`${sandbox.apiUrl}chat.postMessage`, {
    method: 'POST',
    headers: { authorization: `Bearer ${sandbox.botToken}`, 'content-type': 'application/json' },
    body: JSON.stringify(message),
  });
  const call = { method: 'chat.postMessage', args: message, ok: true };
  expect(sandbox.calls).toEqual([call, call]);
});

test('the bot cannot post where it is not a member', async () => {
  const { sandbox, client } = await openSandbox();
  sandbox.addChannel({ id: 'C0SECRET', name: 'secret', members: [BERLIN], botIsMember: false, private: true });
  const post = (channel: string) => client.chat.postMessage({ channel, text: 'x' });
  await expect(post(RANDOM)).rejects.toMatchObject(refusal('not_in_channel'));
  await expect(post('C0SECRET')).rejects.toMatchObject(refusal('channel_not_found'));
});

test('an update needs the DM id, a lasting message and a short text, and erases blocks that it leaves out', async () => {
  const { sandbox, client } = await openSandbox();
  const { channel = '', ts = '' } = await client.chat.postMessage({
    channel: BERLIN,
    text: 'a',
    blocks: [section('b')],
  });
  const { message_ts = '' } = await client.chat.postEphemeral({ channel, user: BERLIN, text: 'c' });
  const update = (changes: object) => client.chat.update({ channel, ts, text: 'd', ...changes });

  await expect(update({ channel: BERLIN })).rejects.toMatchObject(refusal('channel_not_found'));
  await expect(update({ ts: message_ts })).rejects.toMatchObject(refusal('message_not_found'));
  await expect(update({ text: '字'.repeat(1334) })).rejects.toMatchObject(refusal('msg_too_long'));
  await update({});
  expect(only(sandbox.messages({ threadTs: ts }))).not.toHaveProperty('blocks');
});

test('replies and history come in pages, in order under a stopped clock, with metadata on request', async () => {
  const { sandbox, client } = await openSandbox({ now: () => new Date('2027-01-04T09:00:00Z') });
  const { ts } = await sandbox.say({ user: BERLIN, channel: GENERAL, text: 'root' });
  for (const text of ['a', 'b', 'c']) {
    const metadata = { event_type: 'sent', event_payload: { id: text } };
    await client.chat.postMessage({ channel: GENERAL, thread_ts: ts, text, metadata });
  }
  const replies = (more: object) => client.conversations.replies({ channel: GENERAL, ts, ...more });
  const texts = async (more: object) => (await replies(more)).messages?.map((message) => message.text);

  const first = await replies({ limit: 2, include_all_metadata: true });
  expect(first.messages?.map((message) => message.metadata?.event_payload)).toEqual([
    undefined,
    { id: 'a' },
    { id: 'b' },
  ]);
  expect(await texts({ cursor: first.response_metadata?.next_cursor })).toEqual(['root', 'c']);
  const oldest = first.messages?.[2]?.ts;
  expect(await texts({ oldest })).toEqual(['root', 'c']);
  expect(await texts({ oldest, inclusive: true })).toEqual(['root', 'b', 'c']);
  expect((await replies({})).messages?.[1]?.metadata).toEqual({ event_type: 'sent' });
  expect((await client.conversations.history({ channel: GENERAL })).messages).toMatchObject([{ ts, reply_count: 3 }]);
});

test('a locale comes only on request, and an outsider shows on the person and the channel', async () => {
  const { sandbox, client } = await openSandbox();
  sandbox.addPerson({ id: 'U0OUTSIDE', name: 'outside', teamId: 'T0OTHER' });
  await sandbox.say({ user: 'U0OUTSIDE', channel: GENERAL, text: 'hello' });
  expect((await client.users.info({ user: BERLIN })).user).not.toHaveProperty('locale');
  expect((await client.users.info({ user: BERLIN, include_locale: true })).user).toMatchObject({ locale: 'en-GB' });
  expect((await client.users.info({ user: 'U0OUTSIDE' })).user?.team_id).toBe('T0OTHER');
  expect((await client.conversations.info({ channel: GENERAL })).channel?.is_ext_shared).toBe(true);
});

test('files travel both ways byte for byte, and a download needs the token', async () => {
  const { sandbox, client } = await openSandbox();
  const channel = sandbox.dmChannel(NEW_YORK);
  const content = Buffer.from([0xff, 0xfe, 0x00, 0x0d, 0x0a]);
  await client.filesUploadV2({ channel_id: channel, filename: 'out.csv', file: content });
  await sandbox.say({ user: NEW_YORK, channel, text: '', files: [{ name: 'in.csv', content }] });
  const [sent = '', received = ''] = sandbox.messages().map((message) => only(message.files ?? []).id);
  const url = String((await client.files.info({ file: received })).file?.url_private);
  const download = await fetch(url, { headers: { authorization: `Bearer ${sandbox.botToken}` } });

  expect(sandbox.fileContent(sent)).toEqual(content);
  expect(Buffer.from(await download.arrayBuffer())).toEqual(content);
  const refused = await fetch(url);
  expect([refused.status, await refused.text()]).toEqual([200, expect.stringContaining('Sign in')]);
});
