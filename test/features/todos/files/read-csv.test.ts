import { describe, expect, test } from '@jest/globals';
import { readTodoFile } from '../../../../src/features/todos/files/index.ts';
import { CONTEXT, fixture, todo, todosOf } from './support.ts';

const LIST = [
  todo({
    title: 'Send the invoice',
    description: 'Net 30, as agreed',
    due: '2027-01-15',
    priority: 'high',
    tags: ['finance', 'q1'],
    link: 'https://example.com/invoices/7',
  }),
  todo({
    title: 'Book the café',
    description: 'Ask for the "garden" room\nand a projector',
    due: '2027-03-04T15:30:00+08:00',
    tags: ['team'],
  }),
  todo({ title: 'Renew the domain', due: '2026-11-20', priority: 'low', status: 'done' }),
  todo({ title: 'Read the style guide' }),
];

describe('one list, as people save it', () => {
  const text = fixture('list.csv').toString();
  const header = text.slice(0, text.indexOf('\n') + 1);

  test.each<[string, string | Buffer]>([
    ['plain UTF-8', text],
    ['a byte-order mark and CRLF', `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['carriage returns alone', text.replaceAll('\n', '\r')],
    ['UTF-16LE', Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['UTF-16BE', Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
    ['a heading that is itself a column name', `Tasks\n\n${text}`],
    ['a separator hint', `sep=,\n${text}`],
    ['the header again further down', text.replace('Renew', `${header}Renew`)],
    ['other header spellings', text.replace(header, ' Task_Name ,NOTES,Due date (local),Priority*,Labels,State,URL\n')],
    ['spaces around cells', text.replace(',"Net 30, as agreed",', ' , "Net 30, as agreed" , ')],
    ['a row of totals', `${text}Total,4,,,,,\n`],
    ['a code fence around it', `\`\`\`csv\n${text}\`\`\`\n`],
    [
      'colour codes, a no-break space and a NUL',
      text.replace('Send the invoice', '\x1b[32mSend\u00a0the invoice\x1b[0m\0'),
    ],
    ['short rows', text.replace(',,,medium,,open,', '')],
    ['stand-ins for empty cells', text.replace(',,,medium,,open,', ',,N/A,-,,,none')],
    ['Windows-1252, semicolons, a heading, empty rows and dotted dates', fixture('list-excel-de.csv')],
  ])('%s', async (_name, file) => {
    expect(await todosOf(file)).toEqual(LIST);
  });
});

test.each(['list-zh.csv', 'list-zh-gbk.csv'])('Chinese headers and values in %s', async (name) => {
  expect(await todosOf(fixture(name))).toEqual([
    todo({ title: '写周报', description: '发给组里，抄送经理', due: '2027-01-15', priority: 'high', tags: ['工作'] }),
    todo({ title: '预约体检', due: '2027-03-04T15:30:00+08:00', tags: ['健康', '个人'] }),
    todo({ title: '续费域名', due: '2026-11-20', priority: 'low', status: 'done' }),
  ]);
});

test('traditional Chinese in Big5', async () => {
  expect(await todosOf(fixture('list-zh-big5.csv'))).toEqual([
    todo({ title: '寫週報', description: '寄給經理', due: '2027-01-15' }),
  ]);
});

test('tabs with empty cells between them', async () => {
  expect(await todosOf('Title\tDue\tPriority\nPay rent\t\tP1\n')).toEqual([
    todo({ title: 'Pay rent', priority: 'high' }),
  ]);
});

test('a list of one column keeps its commas and stray quotes', async () => {
  const titles = (await todosOf('Task\nBuy milk, eggs\nOrder a 27" monitor\n"Dune" is due back\n')).map(
    ({ title }) => title,
  );
  expect(titles).toEqual(['Buy milk, eggs', 'Order a 27" monitor', '"Dune" is due back']);
});

test('a column of ticks or of completion dates gives the status', async () => {
  const statuses = (await todosOf('Task,Completed\na,TRUE\nb,FALSE\nc,2026-12-01\nd,\n')).map(({ status }) => status);
  expect(statuses).toEqual(['done', 'open', 'done', 'open']);
});

test('the better name wins, and unread columns that hold something are listed', async () => {
  const file = Buffer.from(',Date,Title,Due date,Owner,Spare\n0,2026-01-01,Pay rent,2027-01-05,me,\n');
  expect(await readTodoFile(file, CONTEXT)).toEqual({
    ok: true,
    todos: [todo({ title: 'Pay rent', due: '2027-01-05' })],
    ignoredColumns: ['(1)', 'Date', 'Owner'],
    notes: [],
  });
});

test("Todoist's export", async () => {
  expect(await readTodoFile(fixture('todoist.csv'), CONTEXT)).toEqual({
    ok: true,
    todos: [
      todo({
        title: 'File the tax return',
        description: 'Forms are in the drawer\n\nDEADLINE: 2027-01-31\n\nThe receipts are scanned',
        priority: 'high',
        due: '2026-11-26',
        tags: ['home', 'money'],
      }),
      todo({ title: 'Read <https://example.com/guide|the guide>' }),
      todo({
        title: 'Post the stand-up notes',
        priority: 'high',
        due: '2026-12-28T09:00:00+08:00',
        recurrence: 'FREQ=WEEKLY;BYDAY=MO',
        tags: ['team-rituals'],
      }),
      todo({ title: 'Call the venue', due: '2027-01-15T18:00:00+08:00', tags: ['team-rituals'] }),
      todo({ title: 'Order badges', due: '2027-02-10', tags: ['team-rituals'] }),
    ],
    ignoredColumns: ['IS_COLLAPSED', 'INDENT', 'AUTHOR', 'DEADLINE_LANG'],
    notes: [],
  });
});
