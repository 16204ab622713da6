import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { z } from 'zod';
import { createMcpServer, serveTool } from '../../../servers/common/mcp-server.ts';
import { defineWorkflow } from '../../../src/core/tasks/define-workflow.ts';
import { defineAgent } from '../../../src/core/types/agent.ts';
import { GENERAL, type Teammate, until } from '../../support/bot.ts';
import { ANSWER, calls, plan, type Stage, setStage, TASK } from './stage.ts';

let stage: Stage;
let me: Teammate;

const scorer = defineAgent({
  name: 'scorer',
  description: 'Scores things.',
  instructions: 'Score it.',
  output: z.object({ score: z.number() }),
});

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
  return { name: 'wiki', server };
}

/** Runs the agent workflow with a ready input, as a template does. */
let replayed: unknown;
const replay = defineWorkflow<{ go: unknown }>({
  name: 'replay',
  version: 1,
  title: 'Replay',
  command: 'replay',
  start: 'go',
  states: {
    go: {
      label: 'Go',
      run(task) {
        task.start(task.person.id, 'agent', replayed);
        return { done: null };
      },
    },
  },
});

beforeAll(async () => {
  const config = { models: { cheap: 'openai/small' }, tools: { 'wiki.audit': { allowed_agents: ['researcher'] } } };
  stage = await setStage({ config, agents: [scorer], servers: [wiki()], workflows: [replay] });
});
beforeEach(() => {
  me = stage.bot.newPerson();
});
afterEach(() => stage.model.verify());
afterAll(() => stage.close());

const write = (path: string, content = 'hello') => ({
  title: `Save ${path}`,
  call: { tool: 'files.write', args: { path, content } },
});
const oneStep = (...tools: string[]) => plan({ title: 'Do it', tools });
const ownTools = (index: number) => stage.model.requests[index]?.tools.filter((name) => name.includes('__'));
const card = () => me.sees()[0]?.shows;

test('a search, a fetch and a summary run step by step, each with its own tools, and end with a receipt', async () => {
  const { model, page } = stage;
  model.will(
    TASK,
    plan(
      { title: 'Search the docs', output: 'Passages on MCP', tools: ['files.search', 'files.read'] },
      { title: 'Fetch the page', call: { tool: 'web.fetch', args: { url: page } } },
      { title: 'Summarise' },
    ),
    calls('files.search', { path: 'docs', content: 'MCP' }),
    { expect: 'port 7421', text: 'The gateway is on 7421.' },
    { expect: /The gateway is on 7421[\s\S]*Gateway 4\.18/, text: 'Port **7421**, release 4.18.' },
  );
  const { shows } = await me.says(`Search the docs folder for MCP, fetch ${page} and write me a summary`);

  expect(shows).toMatch(/Port \*{0,2}7421\*{0,2}, release 4\.18\.\s+Nothing was changed\./);
  expect(shows).toMatch(/✓ 1\. Search the docs[\s\S]*files\.search[\s\S]*✓ 2\. Fetch the page[\s\S]*✓ 3\. Summarise/);
  expect([ownTools(2)?.sort(), ownTools(4)]).toEqual([['files__read', 'files__search'], []]);
  expect(model.requests.map((request) => request.model)).toEqual(['small', 'scripted', 'small', 'small', 'small']);
  expect((await stage.task(me.id)).decision).toMatchObject({
    workflow: 'agent',
    agent: 'assistant',
    model: 'openai/scripted',
    tools: expect.arrayContaining(['files.search', 'web.fetch']),
    risk: 'destructive',
  });
});

describe('a plan that writes', () => {
  test('is shown first; approving covers its exact call, and another write asks when it comes', async () => {
    stage.model.will(TASK, plan(write('a.txt'), { title: 'Save a note', tools: ['files.write'] }));
    const asked = await me.says('could you keep two notes for us?');
    expect(asked.shows).toMatch(/"path": "a\.txt"[\s\S]*Approve[\s\S]*Edit[\s\S]*Reject/);
    expect(stage.file('a.txt')).toBeNull();

    stage.model.will(calls('files.write', { path: 'b.txt', content: 'later' }));
    const second = await me.clicks(asked, 'Approve');
    expect(second.shows).toContain('b.txt');
    expect([stage.file('a.txt'), stage.file('b.txt')]).toEqual(['hello', null]);
    expect(stage.model.requests.at(-1)?.model).toBe('scripted');

    // Nothing that was finished runs again: the script has no reply for it.
    await stage.bot.stop();
    await stage.bot.start();
    stage.model.will('Both are kept.');
    await me.clicks(second, 'Approve');
    expect(stage.file('b.txt')).toBe('later');
    expect(card()).toMatch(/What was changed:\s+• files\.write \(.*a\.txt.*\s+• files\.write \(.*b\.txt/);
  });

  test('does nothing when rejected', async () => {
    stage.model.will(TASK, plan(write('no.txt')));
    await me.clicks(await me.says('write hello to no.txt'), 'Reject');
    expect(card()).toContain('Nothing was changed.');
    expect(stage.file('no.txt')).toBeNull();
  });

  test('is planned again after Edit, and needs approval again', async () => {
    const { slack } = stage.bot;
    stage.model.will(TASK, plan(write('old.txt')), { ...plan(write('new.txt')), expect: 'Call it new.txt' });
    await slack.click({ user: me.id, message: await me.says('write hello to old.txt'), label: 'Edit' });
    await until(() => slack.modal(me.id));
    const again = (await me.answersTo(() => slack.submit({ user: me.id, values: { steps: 'Call it new.txt' } }))).at(
      -1,
    );
    expect(stage.file('new.txt')).toBeNull();
    await me.clicks(again, 'Approve');
    expect([stage.file('old.txt'), stage.file('new.txt')]).toEqual([null, 'hello']);
  });

  test('has its write listed as not done if the model only says that it made it', async () => {
    stage.model.will(TASK, plan({ title: 'Save the note', tools: ['files.write'] }), "I've saved the note.");
    await me.clicks(await me.says('could you keep a note for us?'), 'Approve');
    expect(card()).toMatch(/no tool made one[\s\S]*Nothing was changed\.\s+Not done:\s+• Save the note/);
  });
});

test('a finished task gives an input that runs again with no model', async () => {
  stage.model.will(
    TASK,
    plan({ title: 'Read', call: { tool: 'files.read', args: { path: 'docs/gateway.md' } } }),
    'It is 7421.',
  );
  await me.says('which port is the gateway on?');
  replayed = (await stage.task(me.id)).checkpoint?.result?.replay?.input;
  expect((await me.runs('/errand replay')).shows).toContain('listens on port 7421');
  expect(stage.model.requests).toHaveLength(3);
});

test('an exact call that fails goes to the model, and the receipt says that it failed', async () => {
  const read = { title: 'Read', call: { tool: 'files.read', args: { path: 'missing.md' } } };
  stage.model.will(
    TASK,
    plan(read, { title: 'Tell' }),
    { expect: 'Failed: files.read', text: 'No such file.' },
    'It is missing.',
  );
  expect((await me.says('what does missing.md say?')).shows).toContain('may be incomplete: files.read');
});

test('an invented tool, a tool of another step and bad arguments go back to the model as errors', async () => {
  stage.model.will(
    TASK,
    oneStep('files.read'),
    { calls: [{ tool: 'files.shred' }, { tool: 'files.write', args: { path: 'x', content: 'x' } }] },
    {
      calls: [
        { tool: 'files.read', args: { path: 7 } },
        { tool: 'files.read', args: '{"path": "docs/gate' },
      ],
    },
    calls('files.read', { path: 'docs/gateway.md', page: '1' }),
    { expect: '7421', text: 'Found it.' },
  );
  expect((await me.says('which port is the gateway on?')).shows).toContain('Found it.');
  const errors = (index: number) => stage.model.requests[index]?.latest.match(/(?<="error":")\w+/g);
  expect([errors(3), errors(4)]).toEqual([
    ['no_such_tool', 'no_such_tool'],
    ['bad_arguments', 'bad_arguments'],
  ]);
  expect(stage.file('x')).toBeNull();
});

test('"last week" reaches a tool as a range of days', async () => {
  stage.model.will(TASK, oneStep('todos.list'), calls('todos.list', { filter: { dueFrom: 'last week' } }), 'None.');
  await me.says('how busy was I, would you say?');
  const { id } = await stage.task(me.id);
  const call = await stage.bot.db.selectFrom('toolCalls').select('args').where('taskId', '=', id).executeTakeFirst();
  expect(call?.args).toEqual({ filter: { dueFrom: '2026-10-12', dueTo: '2026-10-18' } });
});

test('a later step gets the start of a long result, and reads the rest on demand', async () => {
  stage.model.will(
    TASK,
    plan({ title: 'Read', call: { tool: 'files.read', args: { path: 'docs/long.md' } } }, { title: 'Tell' }),
    { expect: 'more characters', ...calls('read_result', { id: 'r1', offset: 5000 }) },
    { expect: 'THE-END', text: 'It ends well.' },
  );
  expect((await me.says('how does the long one end?')).shows).toContain('It ends well.');
  expect(stage.model.requests[2]?.text).not.toContain('THE-END');
});

test.each([
  ['a reply', (asked) => me.replies(asked, 'the green one'), 'the green one'],
  ['a button', (asked) => me.clicks(asked, 'Blue'), 'Blue'],
])('an agent asks a question and waits for %s', async (_how, answer, heard) => {
  stage.model.will(ANSWER, calls('ask_person', { question: 'Which one?', options: ['Red', 'Blue'] }));
  const asked = await me.says('what do you think of it?');
  expect(asked.shows).toContain('Which one?');
  stage.model.will({ expect: `The person answered: ${heard}`, text: 'A fine choice.' });
  await answer(asked);
  expect(card()).toContain('A fine choice.');
});

test('a step is handed to an agent that may use its tool; no agent is offered one that publishes', async () => {
  stage.model.will(TASK, 'no plan', 'none', calls('hand_off', { agent: 'researcher', note: 'See the audit.' }));
  stage.model.will(
    { expect: 'See the audit.', calls: [{ tool: 'wiki.publish' }, { tool: 'wiki.audit' }] },
    'All is well.',
  );
  expect((await me.says('is the wiki in order?')).shows).toContain('All is well.');
  expect(ownTools(3)?.filter((name) => name.startsWith('wiki'))).toEqual([]);
  expect(ownTools(4)?.filter((name) => /^wiki|write/.test(name))).toEqual(['wiki__audit']);
  expect(stage.model.requests[5]?.latest).toContain('no_such_tool');
  expect((await stage.modelCalls(me.id)).map(({ agent }) => agent).slice(-3)).toEqual([
    'assistant',
    'researcher',
    'researcher',
  ]);
});

test('a plan that names a tool which publishes is sent back', async () => {
  stage.model.will(TASK, oneStep('wiki.publish'), { ...oneStep(), expect: 'cannot use here' }, 'I cannot do that.');
  expect((await me.says('is it possible to put it on the wiki?')).shows).toContain('Nothing was changed.');
});

test("an agent's answer must fit its output schema", async () => {
  stage.model.will(
    { json: { route: 'answer', agent: 'scorer' } },
    { json: { score: 'high' } },
    { expect: 'score: ', json: { score: 9 } },
  );
  expect((await me.says('how good is tea?')).shows).toContain('"score": 9');
});

test('a skill is described at first, and read whole when chosen or asked for', async () => {
  stage.model.will({ expect: '- triage-todos', json: { route: 'answer', skills: ['triage-todos', 'made-up'] } });
  stage.model.will({ expect: '# Skill: triage-todos', text: 'Sorted.' });
  await me.says('how would you go about it?');
  expect((await stage.task(me.id)).decision?.skills).toEqual(['triage-todos']);

  stage.model.will(ANSWER, calls('read_skill', { name: 'triage-todos' }), {
    expect: '# Skill: triage-todos',
    text: 'Sorted.',
  });
  await me.says('and how else would you go about it?');
  expect(stage.model.requests[3]?.text).not.toContain('# Skill:');
});

test('a model that repeats a write makes it once, and is stopped', async () => {
  const add = calls('todos.add', { todos: [{ title: 'Water the fern' }] });
  stage.model.will(TASK, 'no plan', 'none', add, add, add, add);
  expect((await me.says('the fern, you know?')).shows).toMatch(
    /I stopped[\s\S]*Already done:\s+• todos\.add \(title: Water the fern\)/,
  );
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
    stage.model.will(TASK, oneStep('files.read'), ...before, again, again, again);
    expect((await me.says('which port is the gateway on?')).shows).toMatch(/the same call[\s\S]*Nothing was changed/);
    expect(warnings()).toHaveLength(1);
  });

  test('within one turn still gets to read the warning, and may answer', async () => {
    const thrice = { calls: Array(3).fill({ tool: 'files.read', args: { path: 'docs/gateway.md' } }) };
    stage.model.will(TASK, oneStep('files.read'), thrice, { expect: 'repeated', text: 'On 7421.' });
    expect((await me.says('which port is the gateway on?')).shows).toContain('On 7421.');
  });

  test('goes on if it heeds the warning, and is shown a result that has changed', async () => {
    const list = calls('todos.list');
    const add = calls('todos.add', { todos: [{ title: 'Water the fern' }] });
    stage.model.will(TASK, 'no plan', 'none', list, list, add, list, list, 'It is on the list.');
    expect((await me.says('the fern, you know?')).shows).toContain('It is on the list.');
    expect(stage.model.requests[7]?.latest).toContain('Water the fern');
    expect(warnings()).toHaveLength(2);
  });
});

test('in a channel an agent holds no personal tool, and a personal request is answered privately', async () => {
  const { slack } = stage.bot;
  const member = stage.bot.person('U0BERLIN');
  const mention = (text: string) => member.says(`@errand ${text}`, { channel: GENERAL });
  stage.model.will(TASK, 'no plan', 'none', 'For everyone.');
  expect((await mention('what is going on?')).channel).toBe(GENERAL);
  expect(ownTools(3)?.filter((name) => /^(todos|drafts)/.test(name))).toEqual([]);

  stage.model.will(
    { json: { route: 'task', personal: true } },
    oneStep('todos.list'),
    calls('todos.list'),
    'For you alone.',
  );
  expect((await mention('am I overworked?')).shows).toContain('For you alone.');
  expect(JSON.stringify(slack.messages({ channel: GENERAL, visibleTo: 'U0NEWYORK' }))).not.toContain('For you alone.');
});
