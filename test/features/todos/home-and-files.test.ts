import { readFileSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { buttonLabels } from '../../../src/dev/sandbox/index.ts';
import type { Bot, Teammate } from '../../support/bot.ts';
import { OLD_WORKBOOK, workbook } from '../../support/workbook.ts';
import { clicksInHome, homeOf, last, listOf, opensForm, opensHome, submits, uploads, useBot } from './support.ts';

let bot: Bot;
useBot((started) => {
  bot = started;
});

async function imports(person: Teammate, csv: Buffer | string): Promise<string> {
  return (await person.clicks(await uploads(person, 'list.csv', csv), 'Approve')).shows;
}

function exported(person: Teammate): Buffer {
  const [file] = last(person.sees().filter(({ files }) => files)).files ?? [];
  return bot.slack.fileContent(file.id);
}

describe('App Home', () => {
  test('shows each section, pages it, and acts on its buttons', async () => {
    const person = bot.newPerson();
    const upcoming = [1, 2, 3, 4, 5, 6, 7].map((day) => `Visit ${day},2026-11-0${day}`);
    await imports(person, ['Title,Due', 'Late,2026-10-01', 'Now,2026-10-19', ...upcoming].join('\n'));
    expect(await opensHome(person)).toMatch(/Today \(1\)\nNow.*Overdue \(1\)\nLate.*Upcoming \(7\).*1–5 of 7/s);
    expect(await clicksInHome(person, 'Next')).toMatch(/Upcoming \(7\)\nVisit 6.*6–7 of 7/s);
    expect(await clicksInHome(person, 'Done')).toMatch(/Today\nNothing here.*6–7 of 7.*Done \(1\)\nNow/s);
    expect(await clicksInHome(person, 'Archive finished')).toContain('Archived 1 to-do');

    expect(await clicksInHome(person, 'Delete')).toContain('It is in the Messages tab');
    await person.clicks(last(person.sees()), 'Delete');
    expect(homeOf(person.id)).not.toMatch(/Late|Messages tab/);
  });

  test('adds and edits in a modal, which stays open on a mistake', async () => {
    const person = bot.newPerson();
    await opensHome(person);
    await opensForm(person, 'home', 'Add a to-do');
    expect(await submits(person, { title: ' ', date: '2026-10-01' })).toEqual({
      title: 'Give it a title.',
      date: 'That is in the past.',
    });
    expect(await submits(person, { title: 'Pay', repeat: 'now and then' })).toHaveProperty('repeat');
    await submits(person, { title: 'Pay <rent> & bills', date: '2026-10-21', time: '14:30', tags: '#Home, money' });
    expect(homeOf(person.id)).toMatch(/Upcoming \(1\)\nPay <rent> & bills\n#1 .*Wed, Oct 21 14:30.*#home #money/);

    expect(await opensForm(person, 'home', 'Edit')).toMatch(/Pay <rent> & bills.*2026-10-21.*14:30/s);
    await submits(person, { priority: 'high', repeat: 'every Friday' });
    expect(await listOf(person, '#home')).toMatch(/Fri, Oct 23 14:30.*High priority.*Repeats every Friday/);
  });

  test('keeps the digest, language and zone in its settings', async () => {
    const person = bot.newPerson();
    await opensHome(person);
    await opensForm(person, 'home', 'Settings');
    expect(Object.keys(await submits(person, { days: [], zone: 'Mars/Base' }))).toEqual(['days', 'zone']);
    await submits(person, { time: '07:15', days: ['Wed'], pause: '2026-10-25', language: 'zh', zone: 'asia/tokyo' });
    expect(homeOf(person.id)).toMatch(/07:15（Asia\/Tokyo）。下一次：10月28日 周三 07:15.*新建待办/s);
    expect((await person.says('remind me to stretch tomorrow 3pm')).shows).toContain('周二 15:00 (Asia/Tokyo)');
  });
});

describe('files', () => {
  test('an import shows what it holds, waits for approval, and can be undone', async () => {
    const person = bot.newPerson();
    const todoist = readFileSync('test/fixtures/todo-files/todoist.csv');
    const preview = await uploads(person, 'todoist.csv', todoist);
    expect(preview.shows).toMatch(/Import 5 to-dos from todoist.csv\?\nFile the tax return/);
    expect(preview.shows).not.toContain('left out');
    await person.clicks(preview, 'Reject');
    expect(await listOf(person)).toContain('Nothing on the list');

    const another = await uploads(person, 'team.csv', 'Title,Author\nShip it,me');
    expect(another.shows).toContain('Columns that will be left out: Author');
    await person.clicks(await person.clicks(another, 'Approve'), 'Undo');
    expect(await listOf(person)).toContain('Nothing on the list');
  });

  test('only a link to a Slack message is called a message', async () => {
    const person = bot.newPerson();
    await imports(person, 'Title,URL\nCard,https://trello.com/c/a1\nAsk,https://a.slack.com/archives/C1/p17');
    await listOf(person);
    const blocks = JSON.stringify(last(person.sees()).blocks);
    expect(blocks).toContain('c/a1|Link>');
    expect(blocks).toContain('p17|Message>');
  });

  test('a bad or oversized file is refused whole, with the cause', async () => {
    const person = bot.newPerson();
    const bad = await uploads(person, 'bad.csv', 'Title,Due\nFine,2026-11-01\nBroken,2026-02-30');
    expect(bad.shows).toMatch(/Nothing was imported from bad.csv.*Row 3.*2026-02-30/is);
    expect((await uploads(person, 'big.csv', Buffer.alloc(2 * 1024 * 1024 + 1, 'a'))).shows).toContain('limit of 2 MB');
    expect(await listOf(person)).toContain('Nothing on the list');
  });

  test('an exported list imports as the same list', async () => {
    const [person, other] = [bot.newPerson(), bot.newPerson()];
    await person.says('- pay rent Friday 2pm !high #home\n- stretch every weekday at 3pm\n- =SUM(A1) & "写周报"');
    await person.runs('/todo export');
    expect(await imports(other, exported(person))).toContain('Imported 3 to-dos');
    const withoutNumbers = async (owner: Teammate): Promise<string> => (await listOf(owner)).replace(/#\d/g, '');
    expect(await withoutNumbers(other)).toBe(await withoutNumbers(person));
  });

  test('an export keeps pauses, reminders, completion dates and what is left of a count', async () => {
    const [person, other] = [bot.newPerson(), bot.newPerson()];
    await imports(
      person,
      'Title,Due,Repeat,Completed at\nPhysio,2026-11-02 10:00,FREQ=WEEKLY;COUNT=5,\nFile taxes,,,2026-09-30 16:45',
    );
    await person.says('stretch every weekday at 3pm');
    await person.says('remind me to call the bank Friday at 2pm');
    await person.says('dentist Thursday at 4pm, remind me 2 hours before');
    await person.runs('/todo snooze 4 tomorrow 8am');
    await person.runs('/todo pause 3');
    await person.runs('/todo skip 1');
    await person.runs('/todo export');
    const file = exported(person).toString();
    expect(file).toMatch(/^stretch,.*,open,,,,yes,,\r$/m);
    expect(file).toMatch(/^call the bank,.*,at due time,2026-10-20 08:00,/im);
    expect(file).toMatch(/^dentist,.*,2 hours before,/im);
    expect(file).toMatch(/^Physio,,2026-11-09 10:00,.*COUNT=4/m);
    expect(file).toMatch(/^File taxes,.*,done,,,,,2026-09-30 16:45,/m);

    await imports(other, file);
    expect(await listOf(other)).toMatch(/paused/i);
    await other.runs('/todo export');
    expect(exported(other).toString()).toBe(file);
  });

  test('a file that was imported before adds only what is new, and says so', async () => {
    const person = bot.newPerson();
    const file = 'Title,Due,Repeat\nPay rent,2026-11-01,\nStretch,2026-10-20 15:00,FREQ=DAILY\nCall,,\nCall,,\n';
    const [first, second] = [await uploads(person, 'list.csv', file), await uploads(person, 'list.csv', file)];
    expect((await person.clicks(first, 'Approve')).shows).toContain('Imported 4 to-dos');
    expect((await person.clicks(second, 'Approve')).shows).toContain('already on your list, so nothing was imported');

    await person.runs('/todo done 1 2');
    expect((await uploads(person, 'list.csv', file)).shows).toContain(
      'All 4 to-dos in list.csv are already on your list',
    );
    const longer = await uploads(person, 'list.csv', `${file}Pay rent,2026-12-01,\nCall,,\n`);
    expect(longer.shows).toMatch(/Import 2 to-dos.*4 to-dos are already on your list/s);
    expect((await person.clicks(longer, 'Approve')).shows).toContain('Imported 2 to-dos');
  });

  test('a workbook of to-dos is previewed with what was guessed or left out, and one of results is reported on', async () => {
    const person = bot.newPerson();
    const preview = await uploads(person, 'plan.xlsx', workbook('todos-sheets'));
    expect(preview.shows).toMatch(/Import 3 to-dos from plan.xlsx.*left out: "People", "Old"/s);
    expect((await person.clicks(preview, 'Approve')).shows).toContain('Imported 3 to-dos');
    expect((await uploads(person, 'a.csv', 'Title,Priority\na,1')).shows).toContain('is a guess: I read 1 as high');
    expect((await uploads(person, 'old.xls', OLD_WORKBOOK)).shows).toContain('Save this one as .xlsx');

    const answers = await person.answersTo(() => uploads(person, 'ranker.xlsx', workbook('results')));
    expect(answers.map(({ shows }) => shows).join('\n')).toMatch(/DIN.*0\.7852/s);
  });

  test('a calendar export warns of tasks only when it holds some', async () => {
    const person = bot.newPerson();
    const receipt = async (): Promise<string> =>
      (await person.answersTo(() => person.runs('/todo export ics'))).map(({ shows }) => shows).join('\n');
    await person.runs('/todo pay rent Friday');
    expect(await receipt()).not.toContain('VTODO');
    await person.runs('/todo read the manual');
    expect(await receipt()).toContain('tasks (VTODO)');
    expect(exported(person).toString()).toMatch(/BEGIN:VEVENT.*pay rent.*BEGIN:VTODO.*read the manual/s);
  });
});

test('300 long to-dos stay within Slack’s limits everywhere', async () => {
  const person = bot.newPerson();
  const days = ['2026-10-01', '2026-10-19 18:00', '2026-12-01', ''];
  const rows = Array.from({ length: 300 }, (_, index) => `Item ${index} ${'<&> '.repeat(120)},${days[index % 4]}`);
  // Each of these goes on over several messages.
  const pages = (act: () => Promise<unknown>) => person.answersTo(act);
  const whole = (shown: Shown[]) => shown.map(({ shows }) => shows).join('\n');
  const imported = await pages(() => imports(person, ['Title,Due', ...rows].join('\n')));
  expect(whole(imported)).toContain('Imported 300 to-dos');

  const first = await pages(() => person.runs('/todo list'));
  expect(whole(first)).toContain('1–20 of 300');
  const second = await pages(() => person.clicks(last(first), 'Next'));
  expect(buttonLabels(last(second)).slice(-2)).toEqual(['Previous', 'Next']);
  expect(whole(await pages(() => person.clicks(second[0], 'Done')))).toContain('21–40 of 299');
  expect(whole(await pages(() => person.runs('/todo digest now')))).toMatch(/Overdue \(74\).*…and 66 more/s);
  expect(whole(await pages(() => person.runs('/todo plan')))).toContain('…and 50 more');
  expect(await opensHome(person)).toContain('Today (75)');
  const deleted = await person.clicks(await person.says('delete everything'), 'Delete');
  expect(whole(await pages(() => person.clicks(deleted, 'Undo')))).toContain('Undone: 299 to-dos');
  expect(bot.slack.calls.filter(({ ok }) => !ok)).toEqual([]);
});
