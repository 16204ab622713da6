import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { z } from 'zod';
import { createMcpServer, serveTool } from '../../../servers/common/mcp-server.ts';
import { defineAgent } from '../../../src/index.ts';
import { everything, GENERAL, type Teammate, until } from '../../support/bot.ts';
import { calls, plan, type Stage, setStage, write } from './stage.ts';

let stage: Stage;
let me: Teammate;
const scorer = defineAgent({
  name: 'scorer',
  description: 'Scores things.',
  instructions: 'Score it.',
  output: z.object({ score: z.number() }),
});

let atOnce = 0;
let allThere: PromiseWithResolvers<void>;

function wiki() {
  const server = createMcpServer('wiki');
  const tool = {
    description: 'A page.',
    idempotent: false,
    input: z.object({}),
    output: z.object({}),
    run: async () => ({}),
  };
  serveTool(server, 'publish', { ...tool, risk: 'write' });
  serveTool(server, 'audit', { ...tool, risk: 'read' });
  serveTool(server, 'meet', {
    ...tool,
    risk: 'read',
    input: z.object({ who: z.string() }),
    // It answers only once three calls are under way.
    async run() {
      if (++atOnce === 3) allThere.resolve();
      await allThere.promise;
      return {};
    },
  });
  return { name: 'wiki', server };
}

function crm() {
  const server = createMcpServer('crm');
  for (const thing of 'account contact lead deal invoice quote order ticket campaign product region partner refund'.split(
    ' ',
  ))
    for (const verb of 'list get search count export compare merge score tag history'.split(' '))
      serveTool(server, `${verb}_${thing}`, {
        description: `${verb} the ${thing} records of the sales system, with paging and filters on each of their fields.`,
        risk: 'read',
        idempotent: true,
        input: z.object({ id: z.string().describe(`The id of the ${thing}`), page: z.int().optional() }),
        output: z.object({ found: z.string() }),
        run: async ({ id }) => ({ found: `${thing} ${id}` }),
      });
  return { name: 'crm', server };
}

beforeAll(async () => {
  const config = { models: { cheap: 'openai/small' }, tools: { 'wiki.audit': { allowed_agents: ['researcher'] } } };
  stage = await setStage({ config, agents: [scorer], servers: [wiki(), crm()] });
});

beforeEach(() => {
  me = stage.bot.newPerson();
});
afterEach(() => stage.model.verify());
afterAll(() => stage.close());

const all = () => everything(me.sees());
const last = () => me.sees().at(-1)?.shows;

test('a plain question takes one short prompt, and gets one plain answer', async () => {
  stage.model.will('A **refund** is money given back.');
  await me.says('what is a refund, and how does it differ from an invoice or a quote?');
  expect(me.sees().map(({ shows }) => shows)).toEqual([
    expect.stringMatching(/^A \W*refund\W* is money given back\.$/),
  ]);
  expect(JSON.stringify(stage.model.requests[0]?.body).length / 4).toBeLessThan(2500);
  expect((await stage.task(me.id)).decision).toMatchObject({
    workflow: 'agent',
    agent: 'assistant',
    model: 'openai/scripted',
    tools: expect.arrayContaining(['files.search']),
  });
});

test('a plan shows on the card, is revised when a step disproves it, and the answer comes last', async () => {
  const { model, page } = stage;
  const first = {
    tool: 'plan',
    args: { steps: [{ title: 'Read the notes', input: 'notes.md', output: 'the port' }, { title: 'Tell' }] },
  };
  const held = Promise.withResolvers<void>();
  model.will(
    { calls: [first, { tool: 'files.read', args: { path: 'notes.md' } }] },
    () =>
      held.promise.then(() => ({
        calls: [plan(['Read the notes', 'Look on the web', 'Tell'], 2), { tool: 'web.fetch', args: { url: page } }],
      })),
    { expect: 'Gateway 4.18', text: 'Release 4.18.' },
  );
  await stage.bot.slack.say({ user: me.id, channel: me.dm, text: 'which release do we run?' });
  await until(() => /1\. Read the notes \(notes\.md → the port\).*○ 2\. Tell/s.test(all()), 'the plan');
  held.resolve();
  await stage.bot.idle();
  expect(me.sees()[0]?.shows).toMatch(/files\.read.*✓ 2\. Look on the web.*web\.fetch/s);
  expect(last()).toMatch(/^Release 4\.18\..*may be incomplete: files\.read.*Nothing was changed\./s);
});

test('among many tools it finds one, and each prompt begins with the one before', async () => {
  const { model } = stage;
  model.will(
    calls('find_tools', { query: 'history of a partner' }),
    {
      expect: /crm\.history_partner.*The id of the partner/,
      ...calls('use_tool', { name: 'crm.history_partner', arguments: '{"id": 7}' }),
    },
    {
      expect: /bad_arguments.*The id of the partner/,
      ...calls('use_tool', { name: 'crm.history_partner', arguments: { id: 'p7' } }),
    },
    { expect: 'partner p7', text: 'Since May.' },
  );
  await me.says('how long have we worked with them?');
  expect(last()).toContain('Since May.');
  for (const [index, { body }] of model.requests.slice(1).entries()) {
    const before = model.requests[index].body;
    expect(body.tools).toEqual(before.tools);
    expect(body.messages.slice(0, before.messages.length)).toEqual(before.messages);
  }
});

test('the reads of one turn run together', async () => {
  allThere = Promise.withResolvers();
  stage.model.will({ calls: ['a', 'b', 'c'].map((who) => ({ tool: 'wiki.meet', args: { who } })) }, 'All three came.');
  await me.says('who is coming?');
  expect(last()).toContain('All three came.');
});

test('an invented tool and bad arguments go back to the model as errors', async () => {
  stage.model.will(
    { calls: [{ tool: 'files.shred' }, { tool: 'wiki.publish' }] },
    {
      calls: [
        { tool: 'files.read', args: { path: 7 } },
        { tool: 'files.read', args: '{"path": "docs/gate' },
      ],
    },
    calls('files.read', { path: 'docs/gateway.md', page: '1' }),
    { expect: '7421', text: 'Found it.' },
  );
  await me.says('which port is the gateway on?');
  expect(last()).toContain('Found it.');
  const errors = (index: number) => stage.model.requests[index]?.latest.match(/(?<="error":")\w+/g);
  expect([errors(1), errors(2)]).toEqual([
    ['no_such_tool', 'no_such_tool'],
    ['bad_arguments', 'bad_arguments'],
  ]);
});

test('"last week" reaches a tool as a range of days', async () => {
  stage.model.will(calls('todos.list', { filter: { dueFrom: 'last week' } }), 'None.');
  await me.says('how busy was I, would you say?');
  const { id } = await stage.task(me.id);
  const call = await stage.bot.db.selectFrom('toolCalls').select('args').where('taskId', '=', id).executeTakeFirst();
  expect(call?.args).toEqual({ filter: { dueFrom: '2026-10-12', dueTo: '2026-10-18' } });
});

test('it gets the start of a long result, and reads the rest on demand', async () => {
  stage.model.will(
    calls('files.read', { path: 'docs/long.md' }),
    { expect: 'more characters', ...calls('read_result', { id: 'r1', offset: 5000 }) },
    { expect: 'THE-END', text: 'It ends well.' },
  );
  await me.says('how does the long one end?');
  expect(last()).toContain('It ends well.');
  expect(stage.model.requests[1]?.text).not.toContain('THE-END');
});

test('a prompt that is too long for the model is compacted, and what was cut can be read again', async () => {
  const overflow = {
    status: 400,
    text: "This model's maximum context length is 4096 tokens. However, your messages resulted in 6000 tokens.",
  };
  const { model } = stage;
  model.will(calls('files.read', { path: 'docs/long.md' }), calls('files.read', { path: 'docs/gateway.md' }), overflow);
  model.will(
    { expect: /read_result has it, as r1.*7421/s, ...calls('read_result', { id: 'r1' }) },
    { expect: '很长的说明', text: 'Both read.' },
  );
  await me.says('what do the two say?');
  expect(last()).toContain('Both read.');
  expect(model.requests[3]?.text).not.toContain('很长的说明');
});

test.each([
  ['a reply', (asked) => me.replies(asked, 'the green one'), 'the green one'],
  ['a button', (asked) => me.clicks(asked, 'Blue'), 'Blue'],
])('an agent asks a question and waits for %s', async (_how, answer, heard) => {
  stage.model.will(calls('ask_person', { question: 'Which one?', options: ['Red', 'Blue'] }));
  await me.says('what do you think of it?');
  stage.model.will({ expect: `The person answered: ${heard}`, text: 'A fine choice.' });
  await answer(me.sees().findLast(({ shows }) => shows.includes('Which one?')));
  expect(last()).toContain('A fine choice.');
});

test('an agent that is handed work has its own tools and tier, and its answer comes back', async () => {
  stage.model.will(calls('wiki.audit'), calls('hand_off', { agent: 'researcher', task: 'See the wiki audit.' }));
  stage.model.will({ expect: 'See the wiki audit.', calls: [write('x.md'), { tool: 'wiki.audit' }] }, 'It is clean.');
  stage.model.will({ expect: 'It is clean.', text: 'All is well.' });
  await me.says('is everything in order?');
  expect(all()).toMatch(/✓ wiki\.audit.*All is well/s);
  expect(all()).not.toContain('It is clean.');
  expect([1, 3].map((index) => stage.model.requests[index]?.latest.includes('no_such_tool'))).toEqual([true, true]);
  expect((await stage.modelCalls(me.id)).map(({ agent, model }) => `${agent} ${model}`).slice(1)).toEqual([
    'assistant openai/scripted',
    'researcher openai/small',
    'researcher openai/small',
    'assistant openai/scripted',
  ]);
});

test('a declared agent can give the answer, which must fit its schema', async () => {
  stage.model.will(
    calls('hand_off', { agent: 'scorer', final: true }),
    { json: { score: 'high' } },
    { expect: 'score: ', json: { score: 9 } },
  );
  await me.says('how good is tea?');
  expect(last()).toContain('"score": 9');
  expect(JSON.stringify(stage.model.requests[0]?.body.tools)).toContain('scorer: Scores things.');
});

test('after a final hand-off, the rest of the plan stays on the card', async () => {
  stage.model.will(
    {
      calls: [
        plan(['Read the notes', 'Write it up', 'Polish it']),
        { tool: 'files.read', args: { path: 'docs/gateway.md' } },
      ],
    },
    calls('hand_off', { agent: 'writer', task: 'Describe the gateway.', final: true }),
    'It listens on one port.',
  );
  await me.says('could you describe our gateway?');
  expect(me.sees()[0]?.shows).toMatch(/✓ 1\. Read the notes.*✓ 2\. Write it up.*3\. Polish it/s);
  expect(last()).toContain('It listens on one port.');
});

test('a skill is described at first, and read whole when asked for', async () => {
  stage.model.will(
    { expect: '- triage-todos', ...calls('read_skill', { name: 'triage-todos' }) },
    { expect: '# Skill: triage-todos', text: 'Sorted.' },
  );
  await me.says('how would you go about it?');
  expect(stage.model.requests[0]?.text).not.toContain('# Skill:');
});

test('a model that repeats a write makes it once, and is stopped', async () => {
  const add = calls('todos.add', { todos: [{ title: 'Water the fern' }] });
  stage.model.will(add, add, add, add);
  await me.says('the fern, you know?');
  expect(all()).toMatch(/I stopped.*Already done:\s+• todos\.add \(title: Water the fern\)/s);
  expect((await me.runs('/todo list')).shows.match(/Water the fern/g)).toHaveLength(1);
});

describe('a model that repeats a read', () => {
  const read = calls('files.read', { path: 'docs/gateway.md' });
  const warnings = () => stage.model.requests.filter(({ latest }) => latest.includes('"error":"repeated"'));

  test.each([
    ['of a file', [], read],
    ['that fails', [], calls('files.read', { path: 'missing.md' })],
    ['of an earlier result', [read], calls('read_result', { id: 'r1' })],
  ])('%s is told once, and then stopped', async (_what, before, again) => {
    stage.model.will(...before, again, again, again);
    await me.says('which port is the gateway on?');
    expect(all()).toMatch(/the same call.*Nothing was changed/s);
    expect(warnings()).toHaveLength(1);
  });

  test('within one turn still gets to read the warning, and may answer', async () => {
    stage.model.will({ calls: Array(3).fill(read.calls[0]) }, { expect: 'repeated', text: 'On 7421.' });
    await me.says('which port is the gateway on?');
    expect(last()).toContain('On 7421.');
  });

  test('goes on if it heeds the warning, and is shown a result that has changed', async () => {
    const list = calls('todos.list');
    stage.model.will(
      list,
      list,
      calls('todos.add', { todos: [{ title: 'Water the fern' }] }),
      list,
      list,
      'It is on the list.',
    );
    await me.says('the fern, you know?');
    expect(all()).toContain('It is on the list.');
    expect(stage.model.requests[4]?.latest).toContain('Water the fern');
    expect(warnings()).toHaveLength(2);
  });
});

test('in a channel it reads nothing personal, and moves to the DM for that', async () => {
  const member = stage.bot.person('U0BERLIN');
  stage.model.will(
    calls('todos.list'),
    { expect: 'move_to_dm', ...calls('move_to_dm') },
    calls('todos.list'),
    'For you alone.',
  );
  await member.says('@errand am I overworked?', { channel: GENERAL });
  expect(member.sees({ channel: member.dm }).at(-1)?.shows).toContain('For you alone.');
  expect(everything(stage.bot.person('U0NEWYORK').sees({ channel: GENERAL }))).toBe(
    'That needs your own data, so I will answer in our DM.',
  );
});
