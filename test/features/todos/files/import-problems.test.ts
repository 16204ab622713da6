import { expect, test } from '@jest/globals';
import {
  describeImportProblem,
  MAX_IMPORT_BYTES,
  MAX_IMPORT_ROWS,
} from '../../../../src/features/todos/files/index.ts';
import type { ImportProblem } from '../../../../src/features/todos/wording/import-problems.en.ts';
import { problemsOf, todosOf } from './support.ts';

const bytes = (text: string): Buffer => Buffer.from(text, 'latin1');

test.each<[string, string | Buffer, Partial<ImportProblem>]>([
  ['an empty file', '', { kind: 'no_todos' }],
  ['a header alone', 'Title,Due\n,\n', { kind: 'no_todos' }],
  ['the start of a workbook', bytes('PK\x03\x04\x14\0xl/workbook.xml'), { kind: 'damaged_workbook' }],
  ['an old workbook', bytes('\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1'), { kind: 'not_csv', format: 'spreadsheet' }],
  ['a backup archive', bytes('PK\x03\x04\x14\0Inbox.csv'), { kind: 'not_csv', format: 'zip' }],
  ['a picture', bytes('\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01'), { kind: 'not_csv', format: 'other' }],
  ['JSON', '[{"title": "a"}]', { kind: 'not_csv', format: 'other' }],
  ['a calendar', 'BEGIN:VCALENDAR\r\n', { kind: 'not_csv', format: 'calendar' }],
  ['no header', '\nBuy milk,2027-01-15\n', { kind: 'no_header', row: 2, value: 'Buy milk,2027-01-15' }],
  ['two columns of one name', 'Title,Due,due\na,,', { kind: 'duplicate_column', row: 1, column: 'Due' }],
  ['a quote open to the end', 'Title,Notes\na,b\n"c,d\ne,f\n', { kind: 'unclosed_quote', row: 3 }],
  ['a quote open to the next quote', 'Title,Notes\n"a,b\nc,"d"\n', { kind: 'unclosed_quote', row: 2 }],
  ['an unquoted comma', 'Title,Notes\nBuy milk, eggs,today\n', { kind: 'extra_cells', row: 2, value: 'today' }],
  ['a stray byte', Buffer.concat([Buffer.from('标题\n周报\n'), bytes('a\xff')]), { kind: 'bad_encoding', row: 3 }],
  ['no title', 'Title,Due\n,2027-01-15', { kind: 'missing_title', row: 2, column: 'Title' }],
  ['a long title', `Title\n${'a'.repeat(501)}`, { kind: 'too_long', row: 2, limit: 500, value: `${'a'.repeat(60)}…` }],
  ['an unknown tick', 'Title,Done\na,maybe', { kind: 'bad_status', row: 2, value: 'maybe' }],
  ['a link that is not for the web', 'Title,Link\na,javascript:void(0)', { kind: 'bad_link', row: 2 }],
  ['an unknown zone', 'Title,Due,Zone\na,2027-01-15 9:00,Mars', { kind: 'bad_zone', row: 2, value: 'Mars' }],
  ['an impossible time', 'Title,Due,Time\na,2027-01-15,25:00', { kind: 'bad_time', row: 2, value: '25:00' }],
  ['a rule with no date', 'Title,Repeat\na,FREQ=DAILY', { kind: 'needs_date', row: 2, column: 'Repeat' }],
  ['a broken rule', 'Title,Due,Repeat\na,2027-01-15,FREQ=OFTEN', { kind: 'bad_repeat', row: 2 }],
  ['an unknown Todoist row', 'TYPE,CONTENT\nhabit,a', { kind: 'bad_row_type', row: 2, value: 'habit' }],
])('%s is refused, in words that name the row', async (_name, file, expected) => {
  const problems = await problemsOf(file);
  expect(problems).toEqual([expect.objectContaining(expected)]);
  const problem = problems[0] as ImportProblem;
  expect(describeImportProblem(problem, 'en')).toMatch(
    'row' in problem ? new RegExp(`row ${problem.row}\\b`, 'i') : /file/,
  );
  expect(describeImportProblem(problem, 'zh')).toContain('row' in problem ? `第 ${problem.row} 行` : '文件');
});

test('rows are numbered as a spreadsheet shows them, and every bad one is named', async () => {
  const file = 'sep=,\nMy list\n\nTitle,Priority\n"two\nlines",high\n\na,asap!?\nb,low\nc,9\n';
  expect((await problemsOf(file)).map((problem) => describeImportProblem(problem, 'en'))).toEqual([
    'Row 6, column "Priority": "asap!?" is not a priority. Use high, medium or low.',
    'Row 8, column "Priority": "9" is not a priority. Use high, medium or low.',
  ]);
});

test('a file over the size limit is refused before anything in it is read', async () => {
  expect(await problemsOf(Buffer.alloc(MAX_IMPORT_BYTES + 1))).toEqual([
    { kind: 'too_large', limitBytes: MAX_IMPORT_BYTES },
  ]);
});

test('the row limit is exact, and empty rows do not count', async () => {
  expect(await todosOf(`Title\n${'a\n\n'.repeat(MAX_IMPORT_ROWS)}`)).toHaveLength(MAX_IMPORT_ROWS);
  expect(await problemsOf(`Title\n${'a\n'.repeat(MAX_IMPORT_ROWS + 1)}`)).toEqual([
    { kind: 'too_many_rows', limit: MAX_IMPORT_ROWS },
  ]);
});

test('very many empty rows are fine at the end, and never hide a to-do below them', async () => {
  const file = `Title,Due\na,\n${',\n'.repeat(100_000)}`;
  expect(await todosOf(file)).toHaveLength(1);
  expect(await problemsOf(`${file}b,\n`)).toMatchObject([{ kind: 'too_many_rows' }]);
});
