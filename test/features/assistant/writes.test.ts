import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { buttonLabels } from '../../../src/dev/sandbox/index.ts';
import { everything, TEAM, type Teammate, until } from '../../support/bot.ts';
import { calls, type Stage, setStage, write } from './stage.ts';

let stage: Stage;
let me: Teammate;

const LEAD = 'U0BERLIN';

beforeAll(async () => {
  const shell = { folder: '.', commands: { ship: { run: ['true'] } } };
  stage = await setStage({ config: { shell, tools: { 'shell.ship': { approvers: [LEAD] } } } });
});

beforeEach(() => {
  me = stage.bot.newPerson();
});
afterEach(() => stage.model.verify());
afterAll(() => stage.close());

const all = () => everything(me.sees());
const last = () => me.sees().at(-1)?.shows;

const asking = () => me.sees().filter((message) => buttonLabels(message).includes('Approve'));

test('the writes of a turn are one approval, in fields or as a diff, and it outlasts a restart', async () => {
  const fixed = {
    tool: 'files.overwrite',
    args: { path: 'docs/gateway.md', content: 'Our MCP gateway listens on port 7422.\n' },
  };
  stage.model.will({ calls: [write('a.txt'), fixed] });
  await me.says('could you keep a note, and correct the port?');
  expect(asking().map(({ shows }) => shows)).toEqual([
    expect.stringMatching(/Make these 2 changes\?.*path: a\.txt\ncontent: hello.*\n-Our MCP.*7421.*\n\+Our MCP.*7422/s),
  ]);
  expect(stage.file('a.txt')).toBeNull();
  await stage.bot.restart();
  stage.model.will('Both are done.');
  await stage.presses(me, 'Approve');
  expect([stage.file('a.txt'), stage.file('docs/gateway.md')]).toEqual(['hello', expect.stringContaining('7422')]);
  expect(last()).toMatch(/^Both are done\..*What was changed:\s+• files\.write \(.*a\.txt.*• files\.overwrite/s);
});

test('one can be left out, and the model cannot have it after all', async () => {
  stage.model.will({ calls: [write('keep.txt'), write('drop.txt')] });
  await me.says('could you keep two notes?');
  stage.model.will(
    { expect: 'left it out', calls: [write('drop.txt')] },
    { expect: 'Do not ask again', text: 'One is kept.' },
  );
  await me.fillsIn('Choose', { changes: ['0.0'] });
  expect([stage.file('keep.txt'), stage.file('drop.txt'), asking()]).toEqual(['hello', null, []]);
  expect(last()).toMatch(/changed:\s+• .*keep\.txt.*Not done:\s+• .*drop\.txt/s);
});

test('a rejection goes back to the model, which goes on with the rest', async () => {
  stage.model.will({ calls: [write('no.txt')] });
  await me.says('write hello to no.txt, and tell me the port');
  stage.model.will(
    { expect: 'It was rejected', ...calls('files.read', { path: 'docs/gateway.md' }) },
    'I left the file. Here is the port.',
  );
  await stage.presses(me, 'Reject');
  expect(last()).toMatch(/Here is the port.*Nothing was changed\.\s+Not done:\s+• files\.write/s);
  expect(stage.file('no.txt')).toBeNull();
});

test('a tool’s approvers are asked, and not the requester too; their reason reaches the model', async () => {
  stage.model.will(calls('shell.ship'));
  await me.says('could you get it out of the door?');
  expect(asking()).toEqual([]);
  stage.model.will({ expect: 'The reason given: Not on a Friday', text: 'It has to wait for Monday.' });
  await stage.bot.person(LEAD).fillsIn('Reject', { reason: 'Not on a Friday' });
  expect(last()).toContain('It has to wait for Monday.');
});

test('a reply at an approval takes its place, and a bare "ok" approves nothing', async () => {
  stage.model.will({ calls: [write('old.txt')] });
  await me.says('write hello to old.txt');
  expect((await me.replies(asking()[0], 'ok')).shows).toContain('buttons');
  stage.model.will({ expect: /"interrupted".*call it new\.txt/s, calls: [write('new.txt')] });
  await me.replies(asking()[0], 'call it new.txt');
  expect(asking().map(({ shows }) => shows)).toEqual([expect.stringContaining('new.txt')]);
  stage.model.will('Saved.');
  await stage.presses(me, 'Approve');
  expect([stage.file('old.txt'), stage.file('new.txt')]).toEqual([null, 'hello']);
  expect(last()).not.toContain('Not done');
});

test('a reply while it works joins the task, and its answer is not taken for the end', async () => {
  const { model, bot } = stage;
  const held = Promise.withResolvers<void>();
  model.will(() => held.promise.then(() => ({ text: 'Red, green and blue.' })), {
    expect: 'The requester adds: in German',
    text: 'Rot, Grün und Blau.',
  });
  const { ts } = await bot.slack.say({ user: me.id, channel: me.dm, text: 'what are the primary colours?' });
  await until(() => model.requests.length === 1);
  await bot.slack.say({ user: me.id, channel: me.dm, threadTs: ts, text: 'in German' });
  await until(
    async () =>
      (await bot.db.selectFrom('agentReplies').select('key').where('text', '=', 'in German').execute()).length,
  );
  held.resolve();
  await bot.idle();
  expect(last()).toBe('Rot, Grün und Blau.');
  expect(new Set((await stage.modelCalls(me.id)).map(({ taskId }) => taskId)).size).toBe(1);

  model.will({ expect: 'Rot, Grün', text: 'Rouge, vert et bleu.' });
  await me.replies(me.sees().at(-1), 'replace German with French');
  expect(last()).toBe('Rouge, vert et bleu.');
});

test.each([
  ['at work', { hang: true }],
  ['at an approval', { calls: [write('never.txt')] }],
])('"stop" stops it %s', async (_when, reply) => {
  const { model, bot } = stage;
  model.will(reply);
  const { ts } = await bot.slack.say({ user: me.id, channel: me.dm, text: 'what shall we do?' });
  await until(() => model.requests.length === 1);
  await bot.slack.say({ user: me.id, channel: me.dm, threadTs: ts, text: 'Stop!' });
  await until(async () => (await stage.task(me.id)).status === 'cancelled');
  await bot.idle();
  expect([asking(), stage.file('never.txt')]).toEqual([[], null]);
});

test.each([
  ['a DM', () => me.dm, ''],
  ['a channel', () => TEAM, '@errand '],
])(
  'in %s, decisions become to-dos: read, steered, approved once, with the usual receipt',
  async (_where, channelOf, mention) => {
    const { model, bot } = stage;
    me = bot.person(mention ? 'U0NEWYORK' : 'U0SHANGHAI');
    const channel = channelOf();
    await bot.slack.say({
      user: LEAD,
      channel: TEAM,
      text: 'Decided: launch on the 3rd, brief support, and order cake.',
    });
    const todos = [{ title: 'Launch', due: '2026-11-03 10:00' }, { title: 'Brief support' }, { title: 'Order cake' }];
    const adds = (count: number) =>
      todos.slice(0, count).map((todo) => ({ tool: 'todos.add', args: { todos: [todo] } }));
    const held = Promise.withResolvers<void>();
    model.will(
      calls('slack.read', { channel: TEAM }),
      {
        expect: /\/archives\/C0TEAM.*order cake|order cake.*\/archives\/C0TEAM/s,
        pieces: ['You decided three things. ', held.promise, 'Here they are.'],
        calls: adds(3),
      },
      { expect: 'skip the last one', calls: adds(2) },
    );
    const { ts } = await bot.slack.say({
      user: me.id,
      channel,
      text: `${mention}what did we decide in #team about the launch? turn it into to-dos`,
    });
    await until(() => all().includes('You decided three'), 'the first words');
    expect(model.requests[0]?.tools).toEqual(expect.arrayContaining(['slack__read', 'todos__add']));
    await bot.slack.say({ user: me.id, channel, threadTs: ts, text: 'skip the last one' });
    const { id } = await stage.task(me.id);
    await until(
      async () => (await bot.db.selectFrom('agentReplies').select('key').where('taskId', '=', id).execute()).length,
    );
    held.resolve();
    await bot.idle();
    expect(asking().map(({ shows }) => shows)).toEqual([
      expect.stringMatching(/2 changes.*Launch.*Nov 3 10:00.*Brief support(?!.*cake)/s),
    ]);

    model.will('Those two are yours.');
    await stage.presses(me, 'Approve');
    const receipt = me.sees({ channel }).at(-1);
    expect(receipt?.shows).toMatch(/^Added: 2 to-dos.*Launch.*Brief support.*Undo/s);
    expect(all().match(/You decided three things/g)).toHaveLength(1);
    await me.replies(receipt, 'undo');
    expect((await me.runs('/todo list')).shows).not.toContain('Launch');
  },
);

test('an item of one call can be left out', async () => {
  stage.model.will(
    calls('files.read', { path: 'docs/gateway.md' }),
    calls('todos.add', { todos: [{ title: 'Check the port' }, { title: 'Feed the cat' }] }),
  );
  await me.says('what needs doing about the gateway?');
  stage.model.will({ expect: 'left these out, so do not ask again: Feed the cat', text: 'One added.' });
  await me.fillsIn('Choose', { changes: ['0.0'] });
  expect(all()).toMatch(/Left out: Feed the cat.*Not done:\s+• Feed the cat/s);
  expect((await me.runs('/todo list')).shows).toMatch(/^(?!.*cat).*Check the port/s);
});

test.each([
  ['one forward, link to it', ['p1'], 'p1'],
  ['two forwards, link to neither', ['p1', 'p2'], null],
])('to-dos that are added with %s unless the model gives a link', async (_, forwards, linked) => {
  const linkTo = (name: string) => `https://team.example/archives/C0GEN/${name}`;
  const attachments = forwards.map((name) => ({ is_share: true, from_url: linkTo(name), text: 'The permit lapses' }));
  const todos = [{ title: 'Renew the permit' }, { title: 'Read the rules', link: 'https://rules.example/' }];
  stage.model.will(calls('todos.add', { todos }));
  const text = 'could you work out what this means for me, and plan the steps?';
  await me.answersTo(() => stage.bot.slack.say({ user: me.id, channel: me.dm, text, attachments }));
  stage.model.will('Two added.');
  await stage.presses(me, 'Approve');
  const rows = await stage.bot.db
    .selectFrom('todos')
    .select('todo')
    .where('list', '=', me.id)
    .orderBy('number')
    .execute();
  expect(rows.map(({ todo }) => todo.link)).toEqual([linked && linkTo(linked), 'https://rules.example/']);
});

test('if one write of a turn has bad arguments, none is shown until the model has mended it', async () => {
  stage.model.will(
    { calls: [write('one.txt'), { tool: 'files.write', args: { path: 2 } }] },
    { expect: 'Send them all again', calls: [write('one.txt'), write('two.txt')] },
  );
  await me.says('could you keep two notes?');
  expect(asking().map(({ shows }) => shows)).toEqual([expect.stringContaining('2 changes')]);
});

test('a file that changes while its diff waits is not overwritten', async () => {
  const edit = (content: string) => calls('files.overwrite', { path: 'docs/long.md', content });
  const other = stage.bot.newPerson();
  stage.model.will(edit('mine'), edit('theirs'), 'Done.', {
    expect: 'the file has changed since',
    text: 'Someone was quicker.',
  });
  for (const person of [me, other]) await person.says('could you tidy the long one?');
  for (const person of [other, me]) await stage.presses(person, 'Approve');
  expect([stage.file('docs/long.md'), all()]).toEqual(['theirs', expect.not.stringContaining('files.read')]);
});

test('nobody is asked to create a file that exists', async () => {
  stage.model.will(
    { calls: [write('docs/gateway.md')] },
    { expect: 'Use files.overwrite', text: 'It is there already.' },
  );
  await me.says('could you start a page on the gateway?');
  expect(asking()).toEqual([]);
});

test('one "undo" reverses all its changes to to-dos', async () => {
  for (const title of ['Pay rent', 'Feed the cat']) await me.runs(`/todo ${title}`);
  stage.model.will(
    {
      calls: [
        { tool: 'todos.edit', args: { edits: [{ number: 1, title: 'Pay the landlord' }] } },
        { tool: 'todos.complete', args: { numbers: [2] } },
      ],
    },
    'Sorted.',
  );
  await me.replies(await me.says('could you sort those two out?'), 'undo');
  expect((await me.runs('/todo list')).shows).toMatch(/Pay rent.*Feed the cat/s);
});

test('"no" at an approval goes to the model, and so does a correction in the DM', async () => {
  stage.model.will(
    { calls: [write('hi.txt')] },
    { expect: 'adds: make it German instead', calls: [write('hi.txt', 'hallo')] },
    { expect: 'adds: no thanks', text: 'Left alone.' },
  );
  await me.says('could you greet them in a file?');
  await me.says('make it German instead');
  expect(asking().map(({ shows }) => shows)).toEqual([expect.stringContaining('hallo')]);
  await me.replies(asking()[0], 'no thanks');
  expect([asking(), last()]).toEqual([[], expect.stringContaining('Left alone.')]);
});
