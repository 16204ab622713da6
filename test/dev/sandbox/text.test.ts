import { expect, test } from '@jest/globals';
import { buttonLabels, visibleText } from '../../../src/dev/sandbox/index.ts';
import { actions, BERLIN, button, GENERAL, only, openSandbox, section } from './harness.ts';

test.each([
  ['a < b && <!here>', 'a &lt; b &amp;&amp; &lt;!here&gt;'],
  ['@NewYork, @nobody and @here in #team.', '<@U0NEWYORK>, @nobody and <!here> in <#C0TEAM|team>.'],
  ['请@berlin看', '请<@U0BERLIN>看'],
  ['(see https://example.com/@berlin?a=1&b=2).', '(see <https://example.com/@berlin?a=1&amp;b=2>).'],
  ['mail me@berlin.example', 'mail <mailto:me@berlin.example|me@berlin.example>'],
])('typing %s sends %s', async (typed, wire) => {
  const { sandbox } = await openSandbox();
  await sandbox.say({ user: BERLIN, channel: GENERAL, text: typed });
  expect(only(sandbox.messages()).text).toBe(wire);
});

test.each([
  ['*Due:* _soon_ ~not~ `a*b*`', 'Due: soon not a*b*'],
  ['&lt;@U0BERLIN&gt; &amp;lt; <https://example.com/a_b_c|a link>', '<@U0BERLIN> &lt; a link'],
  ['snake_case_name 2*3*4 这是*重点*内容', 'snake_case_name 2*3*4 这是*重点*内容'],
  ['*see <https://example.com/*|this>*', 'see this'],
  ['&gt; quoted\nplain', 'quoted\nplain'],
])('%s reads as %s', (text, seen) => {
  expect(visibleText({ text })).toBe(seen);
});

test('a reader sees the blocks and not their fallback', async () => {
  const { sandbox, client } = await openSandbox();
  await client.chat.postMessage({
    channel: GENERAL,
    text: 'fallback',
    blocks: [section('Milk'), actions(button('Done'))],
  });
  expect(visibleText(only(sandbox.messages()))).toBe('Milk\nDone');
  expect(buttonLabels(only(sandbox.messages()))).toEqual(['Done']);
});

test.each([
  ['@here and @berlin', false, ['here', BERLIN]],
  ['@here and @berlin', true, []],
  ['<!channel> <@U0BERLIN>', true, ['channel', BERLIN]],
  ['&lt;!channel&gt;', false, []],
])('%s with verbatim %s pings %j', async (text, verbatim, pings) => {
  const { sandbox, client } = await openSandbox();
  await client.chat.postMessage({ channel: GENERAL, text: 'x', blocks: [section(text, verbatim)] });
  expect(only(sandbox.messages()).pings).toEqual(pings);
});

test('an edit mentions but notifies nobody', async () => {
  const { sandbox, client } = await openSandbox();
  const { ts = '' } = await client.chat.postMessage({ channel: GENERAL, text: 'x' });
  await client.chat.update({ channel: GENERAL, ts, text: `<@${BERLIN}>` });
  expect(only(sandbox.messages())).toMatchObject({ pings: [], mentions: [BERLIN] });
});

test('a link unfurls unless both kinds of unfurling are off', async () => {
  const { sandbox, client } = await openSandbox();
  for (const flags of [{}, { unfurl_links: false }, { unfurl_links: false, unfurl_media: false }]) {
    await client.chat.postMessage({ channel: GENERAL, text: 'https://example.com', ...flags });
  }
  expect(sandbox.messages().map((message) => message.unfurls)).toEqual([true, true, false]);
});
