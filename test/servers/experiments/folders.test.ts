import { expect, test } from '@jest/globals';
import { eventFile } from './event-writer.ts';
import { brief, curve, read, reportOn } from './support.ts';

const exported = (values: number[]) =>
  `Wall time,Step,Value\n${values.map((value, step) => `${1.8e9 + step},${step},${value}\n`).join('')}`;

test("TensorBoard's exports are named by run and tag", async () => {
  const files = {
    'run-wide-tag-val_loss.csv': exported([2, 0.5, 6.5]),
    'run-wide-tag-val_accuracy (1).csv': exported([0.3, 0.8, 0.9]),
    'run-deep_train-tag-epoch_loss.csv': exported([2, 1]),
    'run-deep_validation-tag-epoch_loss.json': '[[1800000000.5, 0, 3], [1800000001.5, 1, 2]]',
  };
  expect(await read(files)).toEqual({
    wide: { val_loss: '- 0.5@1 6.5@2', val_accuracy: '- 0.9@2 0.9@2' },
    deep: { train_loss: '- 1@1 1@1', val_loss: '- 2@1 2@1' },
  });
  expect((await reportOn(files)).findings).toMatchObject([{ run: 'wide', metric: 'val_loss' }]);
});

test("mmengine's work folder is one run, whose evaluations stand at their steps", async () => {
  const scalars = [1, 2].map(
    (at) => `{"loss": ${1 / at}, "epoch": ${at}, "step": ${at * 50}}\n{"accuracy/top1": 6${at}.0, "step": ${at}}\n`,
  );
  const log = [1, 2].map(
    (at) =>
      `Epoch(train) [${at}][50/50]  loss: ${(1 / at).toFixed(4)}\nEpoch(val) [${at}][4/4]  accuracy/top1: 6${at}.0000\n`,
  );
  expect(
    await read({
      'net/20270104_090000/20270104_090000.log': log.join(''),
      'net/20270104_090000/vis_data/20270104_090000.json': scalars.join(''),
      'net/20270104_090000/vis_data/scalars.json': scalars.join(''),
      'net/20270104_090000/vis_data/config.py': 'loss = 1',
    }),
  ).toEqual({ 'net/20270104_090000': { loss: '- 0.5@100 0.5@100', 'accuracy/top1': '- 62.0@100 62.0@100' } });
});

test('files that hold the same curves are one run, and no others are', async () => {
  const table = curve('loss', [0.9, 0.512345]);
  const log = 'step 1 loss 0.9000\nstep 2 loss 0.5123\n';
  const { runs } = await reportOn({
    'a/metrics.csv': table,
    'a/slurm-7.out': log,
    'a/runs/Jan04_host/events.out.tfevents.1800000000.host': eventFile('train/loss', [0.9, 0.512345]),
    'b/metrics.csv': table,
    'b/other.log': log.replace('0.5123', '0.6'),
    'c/one.csv': table,
    'c/two.csv': table,
  });
  expect(runs.map(({ name, hasLog, metrics }) => `${name} ${hasLog} ${metrics.length}`).sort()).toEqual([
    'a true 1',
    'b false 1',
    'one false 1',
    'other true 1',
    'two false 1',
  ]);
});

test('an mlruns folder gives its runs by name, in their experiments', async () => {
  const run = (digit: string, name: string, meta: string, files: Record<string, string>) =>
    Object.entries({
      'meta.yaml': `experiment_id: '1'\nrun_id: ${digit.repeat(32)}\n${meta}`,
      'tags/mlflow.runName': name,
      ...files,
    }).map(([path, text]) => [`mlruns/1/${digit.repeat(32)}/${path}`, text]);
  const { runs, problems } = await reportOn(
    Object.fromEntries([
      ['mlruns/1/meta.yaml', "experiment_id: '1'\nname: demo"],
      ...run('a', 'forest', 'status: 3', {
        'metrics/test_accuracy': '1800000000000 0.91 0\n',
        'artifacts/x.csv': curve('loss', [1]),
      }),
      ...run('b', 'net', 'status: 4', {
        'metrics/val/loss': '1 0.5 0\n2 0.4 10 set ab12\n3 oops 20\n',
        'metrics/loss': '1 2.0 0\n2 1.0 0\n',
      }),
      ...run('c', 'gone', 'lifecycle_stage: deleted', {}),
    ]),
  );
  expect(runs.map((one) => [one.name, one.project, one.status, brief(one)])).toEqual([
    ['net', 'demo', 'failed', { 'val/loss': '- 0.4@10 0.4@10', loss: '- 1.0@2 1.0@2' }],
    ['forest', 'demo', 'finished', { test_accuracy: '0.91 - -' }],
  ]);
  expect(problems).toMatchObject([{ code: 'bad_value', detail: '3: 3 oops 20' }]);
});

test('files of other kinds are named, unless they are weights, pictures or code', async () => {
  const { problems } = await reportOn({
    'a.parquet': 'x',
    'mlflow.db': 'x',
    'best.pt': 'x',
    'a.png': 'x',
    'a.py': 'x',
  });
  expect(problems).toEqual([{ source: 'a.parquet, mlflow.db', code: 'passed_over', detail: '' }]);
});
