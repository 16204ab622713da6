import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { defineWorkflow } from '../../../src/index.ts';
import { floodServer, imageOf, LINE } from '../../core/tools/fixtures/flood.ts';
import { startRemote } from '../../core/tools/fixtures/remote.ts';
import { type Bot, startBot } from '../../support/bot.ts';
import { appears, filesIn } from './support.ts';

const LINES = 12_000;
const WHOLE = `${LINE.repeat(LINES)}password: [hidden]`;
let bot: Bot;
let remote: Awaited<ReturnType<typeof startRemote>>;

const compare = defineWorkflow<{ read: unknown }>({
  name: 'compare',
  version: 1,
  title: 'Compare',
  trigger: /^compare$/,
  start: 'read',
  states: {
    read: {
      label: 'Read',
      async run(task) {
        const read = await task.call('big.text', { count: LINES });
        const written = await task.call('writing.text', { count: LINES });
        await task.call('writing.release');
        return { done: `Whole: ${read.text === WHOLE} ${written.text === WHOLE}` };
      },
    },
  },
});

beforeAll(async () => {
  remote = await startRemote({ serve: floodServer });
  const writing = { url: remote.url, risk: { '*': 'write' }, waive: ['text'] };
  bot = await startBot({ config: { mcpServers: { big: { url: remote.url }, writing } }, workflows: [compare] });
});
afterAll(async () => {
  await bot.close();
  remote.close();
});

test('a large result is attached whole, and again by Details, though no row holds all of it', async () => {
  const me = bot.newPerson();
  await me.runs(`/errand tool big.text {"count": ${LINES}}`);
  await me.clicks(await appears(me, 'Ran big.text'), 'Details');
  const copies = me.sees().flatMap((message) => Object.values(filesIn(bot, [message])));
  expect(copies.map((copy) => String(copy) === WHOLE)).toEqual([true, true]);
  const rows = await Promise.all(
    (['tasks', 'toolCalls', 'traces'] as const).map((table) => bot.db.selectFrom(table).selectAll().execute()),
  );
  expect(JSON.stringify(rows).length).toBeLessThan(WHOLE.length / 4);
});

test('so is a large image', async () => {
  const me = bot.newPerson();
  await me.runs('/errand tool big.image {"count": 600000}');
  expect(filesIn(bot, me.sees())['image-1.png'].equals(imageOf(600_000))).toBe(true);
});

test('a step that runs again after an approval is given its large results whole', async () => {
  const me = bot.newPerson();
  await me.says('compare');
  await me.clicks(await appears(me, 'Approve'), 'Approve');
  await appears(me, 'Whole: true true');
});
