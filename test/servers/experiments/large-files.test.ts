import { describe, expect, test } from '@jest/globals';
import { readRuns } from '../../../servers/experiments/read/index.ts';
import { connect, curve, folderOf, reportOn, save } from './support.ts';

const STEPS = 12_000;
const steps = Array.from({ length: STEPS }, (_, at) => at + 1);
const loss = (step: number) => (step === 7777 ? '0.0100' : (1 + 1 / step).toFixed(4));
const records = steps.map((step) => `{"step": ${step}, "loss": ${loss(step)}, "note": "a ] \\" , {"}`).join(',\n');

async function read(name: string, text: string) {
  return readRuns(
    name,
    (async function* () {
      yield Buffer.from(text);
    })(),
  );
}

describe('JSON that is too long to hold', () => {
  test.each([
    ['a list of records', `[${records}]`],
    ['copied from a page', `\`\`\`json\n[${records}]\n\`\`\``],
    ["a trainer's state", `{"global_step": ${STEPS}, "log_history": [${records}], "max_steps": ${STEPS}}`],
    ['lists by metric', `{"step": [${steps}], "loss": [${steps.map(loss)}]}`],
    ['a split table', `{"columns": ["step", "loss"], "data": [${steps.map((step) => `[${step}, ${loss(step)}]`)}]}`],
    ['a list of runs', `[{"name": "din", "history": [${records}]}]`],
  ])('keeps its exact best and last as %s', async (_shape, text) => {
    const { runs, problems } = await read('run.json', text);
    const [series] = runs[0]?.series ?? [];
    expect(problems).toEqual([]);
    expect(series?.lowest).toEqual({ step: 7777, value: '0.0100' });
    expect(series?.points.at(-1)).toEqual({ step: STEPS, value: '1.0001' });
  });

  test.each([
    ['within a list', `[${records.replace('"step": 9000,', '"step": 9000')}]`, '9000'],
    ['after a list', `{"log_history": [${records}],\n"a": 1\n"b": 2}`, `${STEPS + 2}`],
    ['at a cut end', `[${records}`, `${STEPS}`],
  ])('names the line of a fault %s', async (_place, text, line) => {
    expect((await read('run.json', text)).problems).toEqual([{ source: 'run.json', code: 'bad_json', detail: line }]);
  });
});

const metrics = (count: number) => Array.from({ length: count }, (_, at) => `m${at}_loss`);

test('many curves in one file share its points, and keep their exact marks', async () => {
  const names = metrics(200);
  const rows = steps.slice(0, 1200).map((step) => `${step},${names.map(() => (step === 777 ? 0.01 : 0.5))}`);
  const [run] = (await read('run.csv', [`step,${names}`, ...rows].join('\n'))).runs;
  expect(run?.series.flatMap(({ points }) => points).length).toBeLessThan(100_000);
  expect(run?.series.at(-1)?.lowest).toEqual({ step: 777, value: '0.01' });
});

test('a file with too many metrics between its runs is refused with the cause', async () => {
  const names = metrics(500);
  const rows = steps.slice(0, 101).map((step) => `run-${step},${names.map(() => 0.5)}`);
  const { problems } = await reportOn({ 'runs.csv': [`run,${names}`, ...rows].join('\n') });
  expect(problems).toEqual([{ source: 'runs.csv', code: 'too_many_metrics', detail: '50000' }]);
});

test('an old run whose curves a large folder does not hold is compared as it would be alone', async () => {
  const old = { 'baseline.csv': curve('AUC', [0.6, 0.7, 0.8, 0.9]), 'short.csv': curve('AUC', [0.6, 0.65]) };
  const names = metrics(50);
  const wide = [`step,${names}`, ...steps.slice(0, 1900).map((step) => `${step},${names.map(() => 1)}`)].join('\n');
  const crowded = save(folderOf(old, '2026-10-01T00:00:00Z'), { 'a.csv': wide, 'b.csv': wide, 'c.csv': wide });
  const compared = async (path: string) =>
    (await (await connect({ sources: [{ type: 'files', path }] }))('compare', { run: 'short' })).comparison;
  const alone = await compared(folderOf(old, '2026-10-01T00:00:00Z'));
  expect(JSON.stringify(alone)).toContain('"0.7"');
  expect(await compared(crowded)).toEqual(alone);
});

test.each([`run,step,loss\n${'r'.repeat(501)},1,0.5`, `step,${'m'.repeat(501)} loss\n1,0.5\n2,0.4`])(
  'a name past the limit is refused with the cause (%#)',
  async (text) => {
    expect((await read('runs.csv', text)).problems).toEqual([{ source: 'runs.csv', code: 'long_name', detail: '500' }]);
  },
);
