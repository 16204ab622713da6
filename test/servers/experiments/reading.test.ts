import { Readable } from 'node:stream';
import { describe, expect, test } from '@jest/globals';
import iconv from 'iconv-lite';
import { readRuns } from '../../../servers/experiments/read/index.ts';
import { brief, read, reportOn, serving } from './support.ts';

const TABLE = 'epoch,AUC\n1,0.7100\n2,0.7520\n3,0.7400\n';
const CURVE = { AUC: '- 0.7520@2 0.7400@3' };

describe('one curve, however it was saved', () => {
  test.each<[string, string, string | Buffer]>([
    ['plain', 'a.csv', TABLE],
    ['by Excel', 'a.csv', `\uFEFF${TABLE.replaceAll('\n', '\r\n')},\r\n`],
    ['in UTF-16 with tabs', 'a.txt', Buffer.from(`\uFEFF${TABLE.replaceAll(',', '\t')}`, 'utf16le')],
    ['with decimal commas', 'a.csv', `sep=;\n${TABLE.replaceAll(',', ';').replaceAll('.', ',')}`],
    ['under a title, over a total', 'a.csv', `Results, second try\n\n${TABLE}Average,0.7340\n`],
    ['with its header twice', 'a.csv', TABLE.replace('2,', 'epoch,AUC\n2,')],
    ['newest first', 'a.csv', 'epoch,AUC\n3,0.7400\n2,0.7520\n1,0.7100\n'],
    ['while a row is being written', 'a.csv', 'epoch,AUC,note\n1,0.7100,\n2,0.7520,\n3,0.7400,\n4,0.7'],
    ['in long form', 'a.csv', 'epoch,metric,value\n1,AUC,0.7100\n2,AUC,0.7520\n3,AUC,0.7400'],
    ['as JSON Lines', 'a.json', '{"epoch":1,"AUC":0.7100}\n{"epoch":2,"AUC":0.7520}\n{"epoch":3,"AUC":0.7400}\n{"epo'],
    [
      'as JSON Lines from a page',
      'a.jsonl',
      '```\n{"epoch":1,"AUC":0.7100},\n{"epoch":2,"AUC":0.7520},\n{"epoch":3,"AUC":0.7400},\n```',
    ],
    ['as records', 'a.json', '[{"epoch":1,"AUC":0.7100},{"epoch":2,"AUC":0.7520},{"epoch":3,"AUC":0.7400}]'],
    ['by pandas', 'a.json', '{"epoch":{"0":1,"1":2,"2":3},"AUC":{"0":0.7100,"1":0.7520,"2":0.7400}}'],
    [
      'by pandas, split',
      'a.json',
      '{"columns":["epoch","AUC"],"index":[0,1,2],"data":[[1,0.7100],[2,0.7520],[3,0.7400]]}',
    ],
    ['as lists', 'a.json', '{"history": {"AUC": [0.7100, 0.7520, 0.7400]}}'],
    ['as a log', 'a.log', 'Epoch 1: AUC=0.7100\nEpoch 2: AUC=0.7520\nEpoch 3: AUC=0.7400 (best AUC=0.7520)\n'],
    ['as a log in colour', 'a.out', 'epoch 1 | \x1b[32mAUC 0.7100\x1b[0m\nepoch 2 | AUC 0.7520\nepoch 3 | AUC 0.7400'],
    ['as a log in Chinese', 'a.log', '第1轮 AUC：0.7100\n第2轮 AUC：0.7520\n第3轮 AUC：0.7400\n'],
  ])('%s', async (_how, name, content) => {
    expect(await read({ [name]: content })).toEqual({ a: CURVE });
  });
});

test("LightGBM's rounds and data sets, and Megatron's phrases, are told apart", async () => {
  const round = (at: number, held: string) => `[${at}]\ttraining's auc: 0.8${at}\tvalid_1's auc: ${held}\n`;
  const iteration =
    ' iteration 10/ 10 | elapsed time per iteration (ms): 512.3 | learning rate: 1.0E-05 | lm loss: 9.1 |';
  expect(await read({ 'a.log': round(10, '0.75') + round(20, '0.74'), 'b.log': iteration })).toEqual({
    a: { training_auc: '- 0.820@20 0.820@20', valid_auc: '- 0.75@10 0.74@20' },
    b: { loss: '- 9.1@10 9.1@10', step_time_ms: '- 512.3@10 512.3@10' },
  });
});

test('a last value from MLflow is not called the best', async () => {
  const run = { info: { run_id: 'a1' }, data: { metrics: [{ key: 'AUC', value: 0.74, step: 3 }] } };
  expect(await read({ 'a.json': JSON.stringify({ run }) })).toEqual({ a: { AUC: '- - 0.74@3' } });
});

test('other work goes on while a log is read, even one that arrives at once', async () => {
  let turns = 0;
  let turn = setImmediate(function count() {
    turns++;
    turn = setImmediate(count);
  });
  async function* whole() {
    yield Buffer.from('step 1 loss: 0.5\n'.repeat(30_000));
  }
  await readRuns('a.log', whole());
  clearImmediate(turn);
  expect(turns).toBeGreaterThan(10);
});

test('a GBK table over 2 MB is read to its end', async () => {
  const rows = Array.from({ length: 50_000 }, (_, at) => `${at + 1},0.7100,本周完成了模型训练，下周整理实验报告\n`);
  const file = iconv.encode(`epoch,准确率,备注\n${rows.join('')}50001,0.7520,结束\n`, 'gbk');
  expect(file.length).toBeGreaterThan(2_100_000);
  const [run] = (await readRuns('a.csv', Readable.from([file.subarray(0, 2_000_001), file.subarray(2_000_001)]))).runs;
  expect(run?.series.map(({ name, points }) => [name, points.at(-1)])).toEqual([
    ['准确率', { step: 50_001, value: '0.7520' }],
  ]);
});

describe('runs side by side', () => {
  const RESULTS = { a: { AUC: '0.750 - -' }, b: { AUC: '0.76 - -' } };
  test.each([
    ['r.csv', 'Year,Model,AUC\n2017,a,0.750\n2018,b,0.76'],
    ['r.csv', 'Name,State,learning_rate,AUC\na,finished,0.1,0.750\nb,finished,0.2,0.76'],
    ['r.csv', 'Model,Steps,AUC\na,900,0.750\nb,50,0.76'],
    ['r.json', '{"a": {"AUC": 0.750}, "b": {"AUC": 0.76}}'],
    ['r.json', '{"runs": [{"name": "a", "metrics": {"AUC": 0.750}}, {"name": "b", "metrics": {"AUC": 0.76}}]}'],
    ['r.jsonl', '{"run": "a", "AUC": 0.750}\n{"run": "b", "AUC": 0.76}'],
  ])('%s: %s', async (name, content) => {
    expect(await read({ [name]: content })).toEqual(RESULTS);
  });

  test("W&B's twins are not metrics, and its runs may differ in length", async () => {
    const csv =
      '"Step","a - b - loss","a - b - loss__MIN","c - loss","c - loss__MAX"\n"0","2.5","9","3.0","9"\n"1","1.5","9","",""';
    expect(await read({ 'export.csv': csv })).toEqual({
      'a - b': { loss: '- 1.5@1 1.5@1' },
      c: { loss: '- 3.0@0 3.0@0' },
    });
  });

  test('a table of results with no header', async () => {
    const row =
      ' 20260101-000000,[command] python run.py,[exp_id] a_001,[train] N.A.,[val] AUC: 0.91 - logloss: 0.30,[test] AUC: 0.90';
    expect(await read({ 'r.csv': row })).toEqual({
      r: { val_AUC: '0.91 - -', val_logloss: '0.30 - -', test_AUC: '0.90 - -' },
    });
  });
});

describe('logs', () => {
  test.each<[string, string, Record<string, string>, string]>([
    [
      'Keras',
      'Epoch 1/2\n 1/9 [>...] - ETA: 3s - loss: 0.1000\r9/9 [====] - 3s 6ms/step - loss: 0.9000 - val_accuracy: 0.8000\nEpoch 2/2\n9/9 [====] - 3s 6ms/step - loss: 0.5000 - val_accuracy: 0.7900\n',
      { loss: '- 0.5000@2 0.5000@2', val_accuracy: '- 0.8000@1 0.7900@2' },
      'finished',
    ],
    [
      'nanoGPT',
      'step 0: train loss 4.2874, val loss 4.2823\niter 10: loss 3.1000, time 120.50ms, mfu 3.10%\nstep 250: train loss 1.9600, val loss 2.0600\n',
      {
        val_loss: '- 2.0600@250 2.0600@250',
        train_loss: '- 1.9600@250 1.9600@250',
        loss: '- 3.1000@10 3.1000@10',
        step_time_ms: '- 120.50@10 120.50@10',
      },
      'unknown',
    ],
    [
      'steps that start again each epoch',
      'Epoch [1/3], Step [100/200], Loss: 0.90\nEpoch [1/3], Step [200/200], Loss: 0.70\nEpoch [2/3], Step [100/200], Loss: 0.60\n',
      { Loss: '- 0.60@300 0.60@300' },
      'running',
    ],
    [
      "PyTorch's example",
      'Train Epoch: 1 [640/60000 (1%)]\tLoss: 1.500000\nTest set: Average loss: 0.0400, Accuracy: 9850/10000 (98%)\n',
      { train_Loss: '- 1.500000@1 1.500000@1', test_loss: '- 0.0400@1 0.0400@1', test_Accuracy: '- 98%@1 98%@1' },
      'unknown',
    ],
    [
      'printed dicts',
      "{'loss': 1.1, 'learning_rate': 1e-05, 'epoch': 1.0}\n{'eval_loss': 1.2, 'epoch': 1.0}\n{'train_runtime': 90.5, 'train_loss': 1.3, 'epoch': 1.0}\n",
      { loss: '- 1.1@1 1.1@1', eval_loss: '- 1.2@1 1.2@1', train_runtime: '90.5 - -', train_loss: '1.3 - -' },
      'finished',
    ],
    [
      'settings that sound like metrics, and epochs from 0 that each "finish"',
      'Namespace(epoch=9, aux_loss=0.3)\nprecision: 16\nEpoch 0/2 loss: 0.9\nTraining done\nEpoch 1/2 loss: 0.8\n',
      { loss: '- 0.8@1 0.8@1' },
      'finished',
    ],
    [
      'a crash',
      'epoch 1 loss: 0.9\nTraceback (most recent call last):\n  File "train.py", line 9\nRuntimeError: CUDA out of memory.\n',
      { loss: '- 0.9@1 0.9@1' },
      'failed',
    ],
    [
      'an error that was survived',
      'epoch 1 loss: 0.9\nOSError: busy\nepoch 2 loss: 0.8\n',
      { loss: '- 0.8@2 0.8@2' },
      'unknown',
    ],
  ])('%s', async (_kind, log, metrics, status) => {
    const [run] = (await reportOn({ 'a.log': log })).runs;
    expect([run && brief(run), run?.status]).toEqual([metrics, status]);
  });

  test('a log of 100 MB is read as it streams, and its best value is exact', async () => {
    const padding = ` ${'#'.repeat(2000)}\n`;
    async function* lines() {
      for (let step = 1; step <= 50_000; step++)
        yield Buffer.from(`step ${step} loss ${step === 33_333 ? '0.001' : '0.5'}${padding}`);
    }
    const [series] = (await readRuns('big.log', lines())).runs[0]?.series ?? [];
    expect([series?.lowest, series?.points.at(-1)?.step]).toEqual([{ step: 33_333, value: '0.001' }, 50_000]);
    expect(series?.points.length).toBeLessThan(2100);
  });
});

test("a run's folder names it, and its files make one run", async () => {
  const state = (step: number) =>
    JSON.stringify({ global_step: step, max_steps: 20, log_history: [{ step, loss: 1 / step }] });
  const call = await serving({
    'ads/wide/version_0/metrics.csv': TABLE,
    'ads/wide/version_0/hparams.yaml': 'lr: 0.10\ngpus: 2',
    'ads/wide/version_0/train.log':
      'git commit: 0a1b2c3d\nTotal params: 1,234,567\nepoch 1 AUC: 0.71\nTraining finished',
    'tuned/checkpoint-10/trainer_state.json': state(10),
    'tuned/checkpoint-20/trainer_state.json': state(20),
    'tuned/checkpoint-20/tokenizer.json': '{}',
    'README.md': 'AUC: 0.9',
  });
  const { runs, problems } = await call('runs', {});
  expect([runs.map(({ name, project, status }) => [name, project, status]), problems]).toEqual([
    [
      ['wide/version_0', 'ads', 'finished'],
      ['tuned', null, 'finished'],
    ],
    [],
  ]);
  const { run } = await call('metrics', { run: 'wide' });
  expect(brief(run)).toEqual(CURVE);
  expect(run).toMatchObject({
    params: { lr: '0.10' },
    resources: { gpus: '2' },
    commit: '0a1b2c3d',
    parameterCount: '1234567',
  });
  expect(await call('log', { run: 'wide', lines: 1 })).toMatchObject({ text: 'Training finished', totalLines: 4 });
  expect((await call('log', { run: 'tuned' })).source).toBeNull();
  await expect(call('metrics', { run: 'deep' })).rejects.toThrow('no run called "deep". Runs: wide/version_0, tuned');
});

test('a step that is missing or mistyped does not turn the steps into epochs', async () => {
  const { runs, problems } = await reportOn({ 'a.csv': 'step,epoch,loss,AUC\nabout 50,1,0.9,\n100,1,0.8,\n,1,,0.7' });
  expect(runs.map((run) => [run.axis, brief(run)])).toEqual([
    ['step', { loss: '- 0.8@100 0.8@100', AUC: '- 0.7@100 0.7@100' }],
  ]);
  expect(problems).toMatchObject([{ code: 'bad_value', detail: '2: step = about 50' }]);
});

test('a last record that is whole but wrong is told of', async () => {
  const { problems } = await reportOn({ 'a.jsonl': '{"step": 1, "loss": 0.5}\n{"step": 2, "loss": 0.4,},' });
  expect(problems).toMatchObject([{ code: 'bad_value' }]);
});

test('each unreadable file is named with its cause, and spoils nothing', async () => {
  const { runs, problems } = await reportOn({
    'a.csv': TABLE,
    'b.csv': '',
    'c.csv': '1,0.5\n2,0.4',
    'd.csv': `${TABLE}4,about 0.7\n`,
    'e.csv': `${TABLE}4,0,75\n`,
    'f.json': '{"log_history": [\n{"loss": 1',
    'g.log': 'Nothing to see',
    'h.xlsx': Buffer.from('PK\x03\x04xl/workbook'),
  });
  expect(runs.map(({ name }) => name)).toEqual(['a', 'd']);
  expect(problems.map(({ source, code, detail }) => `${source} ${code} ${detail}`.trim())).toEqual([
    'b.csv empty',
    'c.csv no_header',
    'd.csv bad_value 5: AUC = about 0.7',
    'e.csv bad_csv 5',
    'f.json bad_json 2',
    'g.log no_metrics',
    'h.xlsx damaged_workbook',
  ]);
});
