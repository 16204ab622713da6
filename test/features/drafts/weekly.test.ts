import { expect, test } from '@jest/globals';
import type { Bot } from '../../support/bot.ts';
import { draftOn } from '../documents/support.ts';
import { useBot } from '../todos/support.ts';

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
