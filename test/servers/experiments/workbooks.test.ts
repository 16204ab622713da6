import { expect, test } from '@jest/globals';
import { claiming, ENCRYPTED_WORKBOOK, OLD_WORKBOOK, workbook } from '../../support/workbook.ts';
import { type Files, reportOn } from './support.ts';

async function read(files: Files) {
  const { runs, problems } = await reportOn(files);
  const values = runs.map(({ name, metrics }) => [
    name,
    Object.fromEntries(metrics.map(({ name, final, last }) => [name, final ?? `${last?.value}@${last?.step}`])),
  ]);
  return {
    runs: Object.fromEntries(values),
    problems: problems.map(({ source, code, detail }) => `${source} ${code} ${detail}`.trim()),
  };
}

test('a table of results keeps whole values and percentages, and takes no filler for a result', async () => {
  expect(await read({ 'results.xlsx': workbook('results') })).toEqual({
    runs: {
      DIN: { AUC: '0.7852', accuracy: '91.23%', logloss: '0.3' },
      DeepFM: { AUC: '0.7806', accuracy: '7%' },
    },
    problems: ['results.xlsx not_calculated 5'],
  });
});

test('each sheet names its run, and those that were passed over are named', async () => {
  expect(await read({ 'curves.xlsx': workbook('curves') })).toEqual({
    runs: { baseline: { AUC: '0.74@3' }, wide: { AUC: '0.77@3' } },
    problems: ['curves.xlsx (Read me) no_metrics', 'curves.xlsx (scratch) hidden_sheet'],
  });
});

test('a workbook that cannot be read is named with the cause', async () => {
  const { problems } = await read({
    'a.csv': 'epoch,AUC\n1,0.7',
    'b.xls': OLD_WORKBOOK,
    'c.xlsx': ENCRYPTED_WORKBOOK,
    'd.xlsx': workbook('results').subarray(0, 3000),
    'e.xlsx': claiming(workbook('results'), 'xl/worksheets/sheet1.xml', 4e9),
    'f.xlsx': Buffer.alloc(10 * 2 ** 20 + 1),
  });
  expect(problems).toEqual([
    'b.xls spreadsheet',
    'c.xlsx encrypted_workbook',
    'd.xlsx damaged_workbook',
    'e.xlsx large_workbook 50',
    'f.xlsx too_large 10',
  ]);
});
