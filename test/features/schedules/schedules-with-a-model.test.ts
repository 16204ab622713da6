import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { readAsSchedule } from '../../../src/features/schedules/language/schedule-or-todo.ts';
import { GENERAL, MONDAY } from '../../support/bot.ts';
import { type Stage, setStage } from '../assistant/stage.ts';

let stage: Stage;
beforeAll(async () => {
  stage = await setStage();
});
afterEach(() => stage.model.verify());
afterAll(() => stage.close());

test('a template of an agent task runs its plan again with no model, and asks before it writes', async () => {
  const person = stage.bot.newPerson();
  const call = { tool: 'files.write', args: { path: 'alpha.md', content: 'Notes on alpha' } };
  stage.model.will({ calls: [call] }, 'Started.');
  const asking = await person.says('could you start a page of notes on alpha?');
  await person.clicks(asking, 'Approve');
  await person.replies(asking, 'save this as a template called notes with topic=alpha');

  const again = await person.says('run template notes with topic=beta');
  expect(stage.file('beta.md')).toBeNull();
  await person.clicks(again, 'Approve');
  expect(stage.file('beta.md')).toBe('Notes on beta');
});

test('an open-ended request reaches the model at each run, and never becomes a to-do', async () => {
  const person = stage.bot.newPerson();
  expect((await person.says('every day at 9 summarise the release notes')).shows).toContain('Scheduled');
  stage.model.will({ expect: 'summarise the release notes', text: 'Nothing new today.' });
  const [answer] = await person.answersTo(() => stage.bot.travelTo('2026-10-19T13:00:00Z'));
  expect(answer?.shows).toMatch(/Nothing new today.*Schedule #1/s);
});

test('a plan that was made in a DM is not shown to a channel by its template', async () => {
  const [person, colleague] = [stage.bot.newPerson(), stage.bot.newPerson()];
  const call = { tool: 'files.search', args: { content: '91000' } };
  stage.model.will({ calls: [call] }, 'It is not written down.', 'Nowhere is 91000 written.');
  await person.replies(await person.says('is my pay on file?'), 'save this as a template called pay');

  await person.says('@errand run template pay', { channel: GENERAL });
  expect(person.sees({ channel: person.dm }).at(-1)?.shows).toContain('91000');
  expect(colleague.sees().filter(({ shows }) => shows.includes('91000'))).toEqual([]);
});

test.each([
  ['every Sunday fetch the kids from football', false],
  ['每周日给我爸打电话', false],
  ['每周帮我妈买菜', false],
  ['every Monday fetch the release page', true],
  ['每天早上给我总结新闻', true],
])('with a model, "%s" is a schedule: %s', (text, isSchedule) => {
  const reading = readAsSchedule(text, false, { now: new Date(MONDAY), zone: 'UTC' });
  expect(Boolean(reading && 'decide' in reading && reading.decide(null, true))).toBe(isSchedule);
});
