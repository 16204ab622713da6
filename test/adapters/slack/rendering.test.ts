import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { saveMessages } from '../../../src/core/outbox/store.ts';
import { defineWorkflow } from '../../../src/core/tasks/define-workflow.ts';
import type { Part, View } from '../../../src/core/types/view.ts';
import { buttonLabels } from '../../../src/dev/sandbox/index.ts';
import { type Bot, GENERAL, type Shown, startBot, type Teammate, until } from '../../support/bot.ts';

let bot: Bot;
let person: Teammate;

const numbered = (count: number) => Array.from({ length: count }, (_, index) => `P${index}.`);
const paragraphsIn = (messages: Shown[]) => messages.flatMap(({ shows }) => shows.match(/P\d+\./g) ?? []);

/** 200 characters a paragraph. */
function essay(paragraphs: number): View {
  const text = numbered(paragraphs)
    .map((mark) => `${mark} 这是**重点：**${'内容'.repeat(93)}`)
    .join('\n\n');
  const action = { kind: 'run', name: 'essay', input: { paragraphs: '2' } } as const;
  const parts: Part[] = [
    { kind: 'markdown', text: `${text}\n\nhttps://docs.example/a <!channel>` },
    { kind: 'buttons', buttons: [{ label: 'Shorten', action }] },
  ];
  return { summary: 'An essay', parts };
}

const workflow = defineWorkflow<{ write: { paragraphs?: string; text?: string } }>({
  name: 'essay',
  version: 1,
  title: 'Essay',
  command: 'essay',
  trigger: /^essay (?<paragraphs>\d+)$/,
  start: 'write',
  states: {
    write: {
      label: 'Write',
      run: (_task, { paragraphs, text }) => ({ done: { view: essay(Number(paragraphs ?? text)) } }),
    },
  },
});

/** Saves a message as the engine does. The same name again is an edit. */
function save(...messages: [name: string, view: View][]) {
  const base = { workspace: 'T0SANDBOX', person: person.id, taskId: null, lane: person.id, urgency: 'reply' } as const;
  const address = { kind: 'channel', channel: person.dm, threadTs: root } as const;
  return saveMessages(
    bot.db,
    messages.map(([name, view]) => ({ ...base, id: `${person.id}.${name}`, address, view })),
  );
}
let root: string | undefined;

async function show(view: View): Promise<Shown[]> {
  await save(['card', view]);
  await bot.idle();
  return person.sees({ channel: person.dm });
}

beforeAll(async () => {
  bot = await startBot({ workflows: [workflow] });
});
afterAll(() => bot.close());
beforeEach(() => {
  person = bot.newPerson();
  root = undefined;
});

test('an answer of 20,000 characters arrives whole in the thread, bold where it should be, and pings nobody', async () => {
  await person.says('essay 100');
  const answer = person.sees({ channel: person.dm });
  expect(paragraphsIn(answer)).toEqual(numbered(100));
  expect(answer).toHaveLength(3);
  expect(new Set(answer.map(({ thread_ts }) => thread_ts)).size).toBe(1);
  for (const message of answer)
    expect(message).toMatchObject({ pings: [], unfurls: false, shows: expect.not.stringContaining('*') });
  expect(answer.map(buttonLabels)).toEqual([[], [], ['Shorten']]);
});

test('a button on the last page redraws the whole answer', async () => {
  await person.clicks(await person.says('essay 100'), 'Shorten');
  expect(paragraphsIn(person.sees({ channel: person.dm }))).toEqual(numbered(2));
});

test('a card that grows, shrinks and grows again always shows its current text once', async () => {
  for (const paragraphs of [1, 100, 60, 2, 130]) {
    expect(paragraphsIn(await show(essay(paragraphs)))).toEqual(numbered(paragraphs));
  }
});

test('an edit leaves alone the pages that it does not change', async () => {
  await show(essay(100));
  expect((await show(essay(101))).map(({ edits }) => edits)).toEqual([1, 0, 1]);
});

test('a later message waits for the last page', async () => {
  root = (await person.says('thanks')).thread_ts;
  bot.slack.fail({ method: 'chat.postMessage', kind: 'http_500', times: 2 });
  await save(['preview', essay(100)], ['question', { summary: 'Publish?', parts: [{ kind: 'text', text: 'P100.' }] }]);
  await bot.idle();
  expect(paragraphsIn(person.sees({ channel: person.dm }))).toEqual(numbered(101));
});

test('no page is doubled when every reply from Slack is lost', async () => {
  bot.slack.fail({ method: 'chat.postMessage', kind: 'drop_reply', times: 3 });
  await person.says('essay 100');
  expect(paragraphsIn(person.sees({ channel: person.dm }))).toEqual(numbered(100));
});

test('a late copy of a further page is deleted, and no other page with it', async () => {
  await show(essay(1));
  bot.slack.fail({ method: 'chat.postMessage', kind: 'late', ms: 1000 });
  await show(essay(100));
  const before = bot.slack.calls.length;
  await until(
    () =>
      bot.slack.calls.slice(before).some(({ method }) => method === 'chat.delete') ||
      person.sees({ channel: person.dm }).length > 3,
  );
  await until(() => person.sees({ channel: person.dm }).length === 3, 'the copy to go');
  expect(paragraphsIn(person.sees({ channel: person.dm })).sort()).toEqual(numbered(100).sort());
});

test('pages still to be sent survive a restart', async () => {
  await show(essay(1));
  bot.slack.fail({ method: 'chat.postMessage', kind: 'rate_limit', retryAfter: 2 });
  await save(['card', essay(100)]);
  await until(() => person.sees({ channel: person.dm })[0].edits > 0);
  await bot.stop();
  await bot.start();
  await bot.idle();
  expect(paragraphsIn(person.sees({ channel: person.dm }))).toEqual(numbered(100));
});

test('a private answer too long for one ephemeral goes whole to the DM, and the channel gets only a pointer', async () => {
  await person.runs('/errand essay 100', GENERAL);
  expect(paragraphsIn(person.sees({ channel: person.dm }))).toEqual(numbered(100));
  expect(person.sees({ channel: GENERAL })).toMatchObject([
    { ephemeralTo: person.id, shows: 'I have answered in our DM.' },
  ]);
});

test.each(['first', 'further'])(
  'when Slack refuses the blocks of a %s page, all of the text still arrives',
  async (page) => {
    if (page === 'further') await show(essay(1));
    bot.slack.fail({ method: 'chat.postMessage', kind: 'error', error: 'invalid_blocks' });
    const answer = await show(essay(100));
    expect(paragraphsIn(answer)).toEqual(numbered(100));
    expect(answer.flatMap(({ blocks }) => blocks.map(({ type }) => type))).not.toContain('rich_text');
  },
);

test('300 rows with a button each all arrive', async () => {
  const buttons = [{ label: 'Open', action: { kind: 'run', name: 'essay', input: {} } as const }];
  const parts = numbered(300).map((title): Part => ({ kind: 'item', title, detail: '', buttons }));
  const answer = await show({ summary: 'Rows', parts });
  expect([paragraphsIn(answer), answer.flatMap(buttonLabels).length]).toEqual([numbered(300), 300]);
});
