import { expect, test } from '@jest/globals';
import { describeImportProblem, MAX_IMPORT_ROWS } from '../../../../src/features/todos/files/index.ts';
import { kindOfFormat } from '../../../../src/lib/documents/cell-formats.ts';
import { claiming, ENCRYPTED_WORKBOOK, OLD_WORKBOOK, rewritten, workbook } from '../../../support/workbook.ts';
import { notesOf, problemsOf, todo, todosOf } from './support.ts';

const SHEET = 'xl/worksheets/sheet1.xml';
const LIST = [
  todo({
    title: 'Send the invoice',
    due: '2027-03-04',
    priority: 'high',
    link: 'https://example.com/invoices/7?a=1&b=2',
  }),
  todo({ title: '写周报 & <review>', due: '2027-01-15T15:30:00+08:00' }),
  todo({ title: 'Call the venue', due: '2027-01-20T09:05:00+08:00', priority: 'low' }),
  todo({ title: '2027', status: 'done' }),
  todo({ title: 'Renew the domain', status: 'done' }),
];

const row = (text: string): string => `<row><c t="inlineStr"><is><t>${text}</t></is></c></row>`;
const withRows = (rows: string, more = {}): Buffer =>
  rewritten('todos-xlsxwriter', {
    [SHEET]: () => `<worksheet><sheetData>${row('Task')}${rows}</sheetData></worksheet>`,
    ...more,
  });

test.each(['openpyxl', 'openpyxl-1904', 'openpyxl-iso', 'xlsxwriter', 'xlsxwriter-1904-inline'])(
  'one list, as written by %s',
  async (writer) => {
    expect(await todosOf(workbook(`todos-${writer}`), { locale: 'en-GB' })).toEqual(LIST);
  },
);

test('tags may have a prefix, as those of .NET programs do', async () => {
  const prefixed = (xml: string): string => xml.replace(/<(\/?)(?=\w+[ />])/g, '<$1x:');
  const parts = [SHEET, 'xl/workbook.xml', 'xl/styles.xml', 'xl/sharedStrings.xml'];
  const file = rewritten('todos-xlsxwriter', Object.fromEntries(parts.map((part) => [part, prefixed])));
  expect(await todosOf(file)).toEqual(LIST);
});

test('phonetic guides are left out, and escaped characters are restored', async () => {
  const cell = '<row><c t="inlineStr"><is><t>会議_x000D_\n_x005F_x0041_</t><rPh><t>カイギ</t></rPh></is></c></row>';
  expect(await todosOf(withRows(cell))).toEqual([todo({ title: '会議 _x0041_' })]);
});

test.each([
  ['31', undefined, 'date'],
  ['20', undefined, 'time'],
  ['9', undefined, 'percent'],
  ['164', '[Red]0.00;[Blue]-0.00', 'number'],
  ['164', '0.0 "days"', 'number'],
  ['164', '0.00E+00', 'number'],
  ['164', '0.0\\%', 'number'],
  ['164', 'General', 'number'],
  ['164', '[h]:mm', 'duration'],
  ['164', 'mm:ss', 'time'],
  ['164', '[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy', 'date'],
])('format %s %s is that of a %s', (id, code, kind) => {
  expect(kindOfFormat(id, code)).toBe(kind);
});

test('every visible list is read, a merged cell holds for its rows, and the other sheets are named', async () => {
  expect(await todosOf(workbook('todos-sheets'))).toEqual([
    todo({ title: 'Mow', due: '2027-05-01', tags: ['garden'] }),
    todo({ title: 'Weed', tags: ['garden'] }),
    todo({ title: '写周报', priority: 'high' }),
  ]);
  expect(await notesOf(workbook('todos-sheets'))).toEqual([
    'Sheets that are hidden or hold no list will be left out: "People", "Old".',
    'Sheets read: "Home" (2), "工作" (1).',
  ]);
});

test('a formula with no value, or with an error, is named by its sheet, row and column', async () => {
  const problems = await problemsOf(workbook('todos-formulas'));
  expect(problems.map((problem) => describeImportProblem(problem, 'en'))).toEqual([
    'Sheet "Plan": Row 2, column "Due": the formula has no saved value. Open the workbook in a spreadsheet and save it.',
    'Sheet "Plan": Row 3, column "Due": the formula gives #REF!. Correct it, or empty the cell.',
  ]);
  expect(await todosOf('Title\n#REF!')).toEqual([todo({ title: '#REF!' })]);
});

test('the row limit is exact', async () => {
  expect(await todosOf(withRows(row('a').repeat(MAX_IMPORT_ROWS)))).toHaveLength(MAX_IMPORT_ROWS);
  for (const rows of [row('a'), row('Total') + row('Total') + row('a')])
    expect(await problemsOf(withRows(row('a').repeat(MAX_IMPORT_ROWS) + rows))).toMatchObject([
      { kind: 'too_many_rows' },
    ]);
});

test.each<[string, () => Buffer, string, RegExp]>([
  ['an .xls file', () => OLD_WORKBOOK, 'not_csv', /not \.xls.*Save this one as \.xlsx/],
  ['a password', () => ENCRYPTED_WORKBOOK, 'encrypted_workbook', /password/],
  ['half a file', () => workbook('todos-xlsxwriter').subarray(0, 4000), 'damaged_workbook', /cut short/],
  ['a part of 4 GB', () => claiming(withRows(''), SHEET, 4e9), 'large_workbook', /30 MB unpacked/],
  ['a part larger than it says', () => claiming(withRows(' '.repeat(1e6)), SHEET, 1000), 'damaged_workbook', /damaged/],
  [
    'one long text in every row',
    () =>
      withRows('<row><c t="s"><v>0</v></c></row>'.repeat(5000), {
        'xl/sharedStrings.xml': () => `<sst><si><t>${'a'.repeat(30_000)}</t></si></sst>`,
      }),
    'too_large',
    /limit of 2 MB/,
  ],
  [
    'a cell beyond the last column',
    () => withRows('<row><c r="ZZZ2"><v>1</v></c></row>'),
    'damaged_workbook',
    /damaged/,
  ],
])('%s is refused, with the cause', async (_name, file, kind, words) => {
  const problems = await problemsOf(file());
  expect(problems).toMatchObject([{ kind }]);
  expect(problems.map((problem) => describeImportProblem(problem, 'en')).join()).toMatch(words);
});
