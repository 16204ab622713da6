import { expect, test } from '@jest/globals';
import { calls, person, say, script, sees, titles, useEngine } from './support.ts';

useEngine();

const hangOnce = () => {
  script.afterCall = ({ args }) => (args.title === 'two' && calls.length === 2 ? new Promise(() => {}) : null);
  script.middle = async (task) => `Outcome: ${(await task.call('tickets.open', { title: 'two' })).outcome}`;
};

test.each([
  ['It happened', 'assumed', 1],
  ['Skip', 'skipped', 1],
  ['Retry', 'done', 2],
])('a write with no answer is left to the person: %s', async (label, outcome, sent) => {
  hangOnce();
  await say('run patient');
  await person.clicks(await sees(/cannot tell whether this happened/), label);
  expect((await sees(new RegExp(`Outcome: ${outcome}`))).shows.includes('⏹️')).toBe(label === 'Skip');
  expect(titles().filter((title) => title === 'open two')).toHaveLength(sent);
});

test('writes made side by side each happen once, and raise no question', async () => {
  script.middle = async (task) =>
    void (await Promise.all(['a', 'b'].map((title) => task.call('tickets.open', { title }))));
  expect((await person.says('run three')).shows).toContain('All done');
  expect(titles()).toEqual(['open one', 'open a', 'open b']);
});

test('a read is tried again by itself', async () => {
  script.afterCall = () => (calls.length === 2 ? new Promise(() => {}) : null);
  script.middle = async (task) => (await task.call('tickets.find', { title: 'it' })).text;
  expect((await person.says('run three')).shows).toContain('find it');
  expect(titles()).toEqual(['open one', 'find it', 'find it']);
});

test("a write that the tool refused is not repeated by the state's retry", async () => {
  script.afterCall = ({ args }) => args.title === 'two' && Promise.reject(new Error('Quota exceeded'));
  script.middle = (task) => task.call('tickets.open', { title: 'two' });
  expect((await person.says('run patient')).shows).toMatch(/failed.*Quota exceeded/s);
  expect(titles()).toEqual(['open one', 'open two']);
});
