import { expect, test } from '@jest/globals';
import { curve, folderOf } from '../../servers/experiments/support.ts';
import { type Bot, everything, type Shown, type Teammate } from '../../support/bot.ts';
import { presses, withButton, writes } from '../drafts/support.ts';
import { newChannel, useBot } from '../todos/support.ts';

let bot: Bot;
const path = folderOf({ 'wide.csv': curve('AUC', [0.7, 0.8]), 'deep.csv': curve('AUC', [0.6, 0.7]) });
useBot((started) => (bot = started), { config: { experiments: { sources: [{ type: 'files', path }] } } });

function team(): { ann: Teammate; bob: Teammate; channel: string } {
  const [ann, bob] = [bot.newPerson(), bot.newPerson()];
  return { ann, bob, channel: newChannel([ann, bob]).id };
}

test.each([
  ['/errand report', '.png'],
  ['/errand review', 'Choose sources'],
])('all that %s shows is in the thread of its card', async (command, part) => {
  const { ann, channel } = team();
  await ann.runs(command, channel);
  const [card, ...replies] = ann.sees({ channel });
  expect(JSON.stringify(replies)).toContain(part);
  expect(new Set(replies.map(({ thread_ts }) => thread_ts))).toEqual(new Set([card?.ts]));
  expect(ann.sees({ channel: ann.dm })).toEqual([]);
});

test('a colleague writes the review of runs that someone else sent, and may choose other sources', async () => {
  const { ann, bob, channel } = team();
  const files = [{ name: 'tower.csv', content: Buffer.from(curve('AUC', [0.5, 0.61])) }];
  await ann.answersTo(() => bot.slack.say({ user: ann.id, channel, text: '@errand report', files }));
  expect(await presses(bot, bob, 'Write review', channel)).toMatch(/tower[\s\S]*Draft \d+, version 1/);
  await ann.fillsIn('Choose sources', { others: 'wide' });
  expect(withButton(ann, 'Publish', channel).shows).toContain('wide');
  expect([ann, bob].flatMap((person) => person.sees({ channel: person.dm }))).toEqual([]);
});

test('"write a review" under a colleague’s report covers its runs', async () => {
  const { ann, bob, channel } = team();
  const report = await ann.runs('/errand report deep', channel);
  const shown = await writes(bob, report, '@errand write a review');
  expect(shown).toContain('deep');
  expect(shown).not.toContain('wide');
});

test.each([
  ['ann', 'diff', '+Checked twice'],
  ['bob', 'diff', '+Checked twice'],
  ['ann', 'roll back', 'version 3'],
  ['bob', 'roll back to version 1', 'version 3'],
  ['bob', '回滚', '版本 3'],
  ['ann', 'versions', 'Version 2'],
  ['bob', 'replace "twice" with "thrice"', 'Checked thrice'],
  ['ann', 'publish to <#HERE>', 'Destination: #'],
] as const)('under a preview, %s says "%s" with no mention', async (who, words, answer) => {
  const people = team();
  const { ann, channel } = people;
  const preview = await ann.runs('/errand review', channel);
  await writes(ann, preview, 'add a section Thanks: Checked twice');
  expect(await writes(people[who], preview, words.replace('HERE', channel))).toContain(answer);
});

test('other talk under a preview is not stored, and nor are the same words in another thread', async () => {
  const { ann, bob, channel } = team();
  const preview = await ann.runs('/errand review', channel);
  const other = await ann.runs('/errand report', channel);
  const heard = await bob.answersTo(async () => {
    const under = ({ ts, thread_ts }: Shown, text: string) =>
      bot.slack.say({ user: bob.id, channel, threadTs: thread_ts ?? ts, text });
    for (const text of ['looks good to me', 'go back', 'what changed?']) await under(preview, text);
    await under(other, 'roll back');
  });
  expect(everything(heard)).toBe('');
  expect(await bot.db.selectFrom('tasks').select('id').where('person', '=', bob.id).execute()).toEqual([]);
});
