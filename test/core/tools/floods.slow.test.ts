import { resolve } from 'node:path';
import { Readable } from 'node:stream';
import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { JsonOutline } from '../../../src/core/tools/mcp/json-outline.ts';
import { checkedEvents } from '../../../src/core/tools/mcp/read-messages.ts';
import { redactInTurns } from '../../../src/lib/text/long-text.ts';
import { redact } from '../../../src/lib/text/personal-data.ts';
import { until } from '../../support/bot.ts';
import { floodServer, imageOf } from './fixtures/flood.ts';
import { caller } from './support.ts';
import { useHosts } from './use-hosts.ts';

const { hosting, serving } = useHosts();
const STDIO = { command: process.execPath, args: [resolve('test/core/tools/fixtures/flood-stdio.ts')] };

describe.each([
  ['stdio', async () => STDIO],
  ['Streamable HTTP', async () => ({ url: (await serving({ serve: floodServer })).url })],
  ['HTTP with JSON answers', async () => ({ url: (await serving({ serve: floodServer, json: true })).url })],
  ['SSE', async () => ({ url: `${(await serving({ serve: floodServer })).base}/sse`, type: 'sse' })],
])('over %s', (_name, entry) => {
  test('a large image comes whole, one past the limit fails alone, and another person’s call goes on', async () => {
    const { call } = hosting({ big: await entry() });
    const held = call('big.hold', {}, {}, caller('U0OTHER'));
    const { media } = await call('big.image', { count: 8_500_000 });
    expect(Buffer.from(media[0].base64, 'base64').equals(imageOf(8_500_000))).toBe(true);
    await expect(call('big.image', { count: 23_000_000 })).rejects.toMatchObject({
      message: expect.stringContaining('over the limit of 10 MB'),
      mayHaveChanged: true,
    });
    await call('big.release');
    expect((await held).text).toBe('held');
  });
});

test('a result just past the limit is refused too, and structure with too many values comes as its JSON', async () => {
  const { call } = hosting({ big: STDIO });
  await expect(call('big.image', { count: 11_000_000 })).rejects.toThrow('over the limit of 10 MB');
  expect((await call('big.rows', { count: 1000 })).output.rows).toHaveLength(1000);
  for (const bare of [true, false]) {
    const { output, text } = await call('big.rows', { count: 30_000, bare });
    expect([output, JSON.parse(text).rows.length]).toEqual([null, 30_000]);
  }
});

test('20,000 notices of each kind bring a handful of listings, and a handful of reports a second', async () => {
  const { call, host } = hosting({ big: STDIO });
  let reports = 0;
  await call('big.notices', { count: 20_000 }, { onProgress: () => reports++ });
  await until(() => host.find('big.added'), 'the new tool');
  expect(Number((await call('big.listings')).text)).toBeLessThan(10);
  expect(reports).toBeLessThan(300);
});

test('the outline of a message finds its id, wherever the bytes are cut', async () => {
  const property = fc.asyncProperty(
    fc.jsonValue(),
    fc.nat(),
    fc.nat(),
    fc.constantFrom(0, 1),
    async (value, id, at, indent) => {
      const message = { result: { id: 'inner', structuredContent: value }, id };
      const bytes = Buffer.from(JSON.stringify(message, null, indent));
      const outline = new JsonOutline();
      for (const part of [bytes.subarray(0, at % bytes.length), bytes.subarray(at % bytes.length)]) outline.add(part);
      const { start, end } = outline.members.get('result.structuredContent');
      expect(outline.members.get('id').json).toBe(String(id));
      expect(JSON.stringify(JSON.parse(bytes.toString('utf8', start, end)))).toBe(JSON.stringify(value));
    },
  );
  await fc.assert(property, { seed: 1 });
});

test('events are passed on as they were meant, even when they come a byte at a time', async () => {
  const stream = Buffer.from(': ping\r\nid: 7\r\ndata: {"a":\r\ndata: "周"}\r\n\r\nevent: endpoint\ndata: /go\n\n');
  let passed = '';
  for await (const text of checkedEvents(Readable.from([...stream].map((byte) => Buffer.of(byte))))) passed += text;
  expect(passed).toBe(': ping\r\nid: 7\r\ndata: {"a": "周"}\n\nevent: endpoint\ndata: /go\n\n');
});

test('a long text is redacted in turns as it would be at once, wherever a secret lies', async () => {
  const secrets = ' password: hunter2-x owner@example.com xoxb-123-abc ';
  for (const before of [99_960, 99_975, 99_990, 99_995, 100_000]) {
    const text = `${'.'.repeat(before)}${secrets}${'.'.repeat(99_950)}${secrets}`;
    expect((await redactInTurns(text, ['email'])) === redact(text, ['email'])).toBe(true);
  }
});
