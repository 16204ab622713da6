import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { defineWorkflow } from '../../../src/index.ts';
import { everything, type Teammate } from '../../support/bot.ts';
import { calls, type Stage, setStage, write } from './stage.ts';

let stage: Stage;
let me: Teammate;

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
  stage = await setStage({ workflows: [replay] });
});

beforeEach(() => {
  me = stage.bot.newPerson();
});
afterEach(() => stage.model.verify());
afterAll(() => stage.close());

const all = () => everything(me.sees());
const last = () => me.sees().at(-1)?.shows;

function runs(...steps: object[]) {
  replayed = { text: 'keep the notes', plan: { steps } };
  return me.runs('/errand replay');
}

test('a plan that writes is shown first; approving covers its exact call, and a step’s own write asks when it comes', async () => {
  const asked = await runs({ title: 'Save a', call: write('a.txt') }, { title: 'Save a note', tools: ['files.write'] });
  expect(asked.shows).toMatch(/"path": "a\.txt".*Approve.*Edit.*Reject/s);
  stage.model.will(
    { expect: 'Do step 2', ...calls('todos.add', { todos: [{ title: 'x' }] }) },
    { expect: 'no_such_tool', calls: [write('b.txt')] },
  );
  await me.clicks(asked, 'Approve');
  expect([stage.file('a.txt'), stage.file('b.txt')]).toEqual(['hello', null]);
  stage.model.will('Both are kept.');
  await stage.presses(me, 'Approve');
  expect(all()).toMatch(/What was changed:\s+• files\.write \(.*a\.txt.*\s+• files\.write \(.*b\.txt/);
});

test('it does nothing when rejected', async () => {
  await me.clicks(await runs({ title: 'Save', call: write('no.txt') }), 'Reject');
  expect(all()).toContain('Nothing was changed.');
  expect(stage.file('no.txt')).toBeNull();
});

test('after Edit the model follows the new version, which needs approval again', async () => {
  await runs({ title: 'Save', call: write('old.txt') });
  stage.model.will({ expect: 'Call it new.txt', calls: [write('new.txt')] });
  await me.fillsIn('Edit', { steps: 'Call it new.txt' });
  stage.model.will('Saved.');
  await stage.presses(me, 'Approve');
  expect([stage.file('old.txt'), stage.file('new.txt')]).toEqual([null, 'hello']);
});

test('a step’s write is listed as not done if the model only says that it made it', async () => {
  const asked = await runs({ title: 'Save the note', tools: ['files.write'] });
  stage.model.will("I've saved the note.");
  await me.clicks(asked, 'Approve');
  expect(all()).toMatch(/no tool made one.*Nothing was changed\.\s+Not done:\s+• Save the note/s);
});

test('a finished task gives an input whose first calls need no model', async () => {
  stage.model.will(calls('files.read', { path: 'docs/gateway.md' }), 'It is 7421.');
  await me.says('which port is the gateway on?');
  replayed = (await stage.task(me.id)).checkpoint?.result?.replay?.input;
  stage.model.will({ expect: 'listens on port 7421', text: 'Still 7421.' });
  await me.runs('/errand replay');
  expect(last()).toContain('Still 7421.');
});
