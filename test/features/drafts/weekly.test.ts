import { expect, test } from '@jest/globals';
import type { Bot } from '../../support/bot.ts';
import { draftOn, latestText } from '../documents/support.ts';
import { uploads, useBot } from '../todos/support.ts';
import { presses, withButton, writes } from './support.ts';

const run = [process.execPath, '--version'];
const config = {
  shell: { folder: '.', commands: { disk: { run, risk: 'read' }, restart: { run, risk: 'write' } } },
  tools: { 'shell.restart': { waive: true } },
  aliases: [
    { pattern: 'check the disk', tool: 'shell.disk' },
    { pattern: 'restart the ranker', tool: 'shell.restart' },
  ],
};

let bot: Bot;
useBot((started) => (bot = started), { config });

function section(markdown: string, title: string): string[] {
  const [, body = ''] = markdown.split(`## ${title}\n`);
  return (body.split('\n## ')[0] ?? '').trim().split('\n');
}

test('work done is what changed something, under a name that a reader knows', async () => {
  const person = bot.newPerson();
  expect((await person.runs('/errand tool shell.disk')).shows).toContain('Ran shell.disk');
  expect((await person.says('check the disk')).shows).toContain('Ran shell.disk');
  expect((await person.runs('/errand tool shell.restart')).shows).toContain('Ran shell.restart');
  await person.says('restart the ranker');
  const report = await draftOn(bot, 'weekly report', {}, person);
  expect(section(report, 'Completed tasks')).toEqual([expect.stringMatching(/^- restart the ranker/i)]);
  expect(report).toContain('Tasks completed: 1.');
});

test('next week is Monday to Sunday, and what is due before it is still open', async () => {
  const person = bot.newPerson();
  const dues = { Pack: '10-20', Vote: '10-25 23:30', Drive: '10-26', Cook: '11-01 23:30', Swim: '11-02' };
  for (const [title, day] of Object.entries(dues)) await person.runs(`/todo ${title} 2026-${day}`);
  const report = await draftOn(bot, 'weekly report', {}, person);
  const days = (title: string) => section(report, title).map((line) => /due 2026-(.*)\)/.exec(line)?.[1]);
  expect(days('Still open')).toEqual(['10-20', '10-25']);
  expect(days('Next week')).toEqual(['10-26', '11-01']);
});

test('imported to-dos count as finished only in the week that their file gives', async () => {
  const person = bot.newPerson();
  const file = [
    'Summary,Status,Resolution,Resolved',
    'Undated,Done,,',
    'Long ago,Closed,Done,05/Jun/26 3:00 PM',
    'Refused,Closed,Duplicate,19/Oct/26 12:05 AM',
    'Not yet,Done,,05/Jun/30 3:00 PM',
    'Shipped,Closed,Done,19/Oct/26 12:05 AM',
  ].join('\n');
  await person.clicks(await uploads(person, 'jira.csv', file), 'Approve');
  const { shows } = await person.runs('/todo list done');
  expect(shows).toMatch(/Shipped.*Long ago.*Undated/s);
  const report = await draftOn(bot, 'weekly report', {}, person);
  expect(report).toContain('Shipped');
  expect(report).not.toMatch(/Undated|Long ago|Refused|Not yet/);
});

test('text added to an empty section takes the place of "None."', async () => {
  const person = bot.newPerson();
  expect(section(await draftOn(bot, 'weekly report', {}, person), 'Next week')).toEqual(['None.']);
  await writes(person, withButton(person, 'Publish'), 'add "Plan the offsite" to Next week');
  expect(section(await latestText(bot, person), 'Next week')).toEqual(['Plan the offsite']);
});

test('a version that the check refused is not called approved', async () => {
  const person = bot.newPerson();
  await draftOn(bot, 'weekly report', {}, person);
  await writes(person, withButton(person, 'Publish'), 'add "Recall is 0.93" to Next week');
  await presses(bot, person, 'Publish');
  const shown = await writes(person, withButton(person, 'Publish'), 'replace "0.93" with "good"');
  expect(shown).toContain('version 2, which was submitted but not published');
});
