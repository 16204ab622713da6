import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { subtract } from '../../../servers/experiments/figures.ts';
import { connect, curve, type Files, folderOf, reportOn, save, serving } from './support.ts';

async function found(files: Files, settings: object = {}) {
  return (await reportOn(files, settings)).findings.map(({ run, kind }) => `${run} ${kind}`);
}

const results = (metrics: string) => `{"metrics": {${metrics}}}`;

test('each metric has its direction and its tolerance, and the config can change both', async () => {
  const files = {
    'baseline.json': results('"AUC": 0.7500, "logloss": 0.4400, "gain": 2.0'),
    'a.json': results('"AUC": 0.7496, "logloss": 0.4300, "gain": 1.0'),
    'b.json': results('"AUC": 0.7600, "logloss": 0.4500, "gain": 2.0'),
  };
  expect(await found(files)).toEqual(['b regression']);
  expect(await found(files, { metrics: { auc: { tolerance: 0.0003 }, logloss: { tolerance: '5%' } } })).toEqual([
    'a regression',
  ]);
  expect(
    await found(files, { metrics: { auc: { tolerance: 0.0004 }, logloss: { direction: 'up', tolerance: 1 } } }),
  ).toEqual([]);
  expect(await found(files, { metrics: { gain: { direction: 'up' } } })).toEqual(['a regression', 'b regression']);
});

test('an unfinished run is compared at the same step', async () => {
  const call = await serving({
    'baseline.csv': curve('AUC', ['0.60', '0.65', '0.70', '0.75']),
    'level.csv': curve('AUC', ['0.60', '0.66']),
    'behind.csv': curve('AUC', ['0.55', '0.61']),
  });
  expect((await call('report', {})).findings.map(({ run }) => run)).toEqual(['behind']);
  expect((await call('compare', { run: 'level' })).comparison?.metrics).toEqual([
    {
      metric: 'AUC',
      run: { value: '0.66', basis: 'step', step: 2 },
      baseline: { value: '0.65', basis: 'step', step: 2 },
      difference: '+0.01',
      percent: '+1.54%',
      verdict: 'better',
    },
  ]);
});

test('NaN, divergence and overfitting are told from noise', async () => {
  const noisy = Array.from({ length: 200 }, (_value, step) => (2 / (step + 1) ** 2 + (step % 7) / 1000).toFixed(4));
  expect(
    await found({
      'nan.jsonl': '{"step": 1, "loss": 1.0}\n{"step": 2, "loss": NaN}',
      'blown.csv': curve('loss', [2.3, 1.2, 0.9, 1.7, 4.8]),
      'overfit.csv': curve('loss,val_loss', ['2,2', '1,1', '0.5,1.4', '0.2,1.9']),
      'noisy.csv': curve('loss', noisy),
      'gan.csv': curve('gen_loss', [0.1, -0.8, 0.9, -0.4, 0.4]),
      'skipped-step.csv': curve('loss,grad_norm', ['2,1.0', '1,inf', '0.5,1.0']),
    }),
  ).toEqual(['nan not_finite', 'blown diverged', 'overfit overfitting']);
});

test('a side metric that dips is no finding while the main ones hold', async () => {
  const beside = (names: string, main: number[], side: number[]) =>
    curve(
      names,
      main.map((value, at) => `${value},${side[at]}`),
    );
  const [rising, dipping] = [
    [0.1, 0.3, 0.4, 0.5],
    [0.02, 0.86, 0.58, 0.51],
  ];
  expect(
    await found({
      'precision.csv': beside('metrics/mAP_0.5,metrics/precision', rising, dipping),
      'one-class.csv': beside('val_acc,val_acc_cat', rising, dipping),
      'one-term.csv': beside('loss,aux_loss', [4, 3, 2, 1], [0.2, 0.1, 0.2, 0.3]),
      'main.csv': beside('recall,AUC', rising, dipping),
      'only-score.csv': beside('loss,recall', [4, 3, 2, 1], dipping),
      'collapsed.csv': beside('accuracy,recall', rising, [0.5, 0.8, 0.3, 0.01]),
    }).then((all) => all.sort()),
  ).toEqual(['collapsed diverged', 'main diverged', 'only-score diverged']);
});

test('a metric stuck at zero is a finding, unless zero is where it belongs', async () => {
  const { findings } = await reportOn({
    'a.csv': curve('loss,val_f1', ['3,0', '2,0.0', '1,0']),
    'b.csv': curve('loss', [2.1, 1.9, 0, 0, 0]),
    'learnt.csv': curve('loss', [2.1, 0.001, 0, 0, 0]),
    'late.csv': curve('mAP', [0, 0, 0, 0.1]),
    'counts.csv': curve('loss,skipped_steps', ['3,0', '2,0', '1,0']),
  });
  expect(findings).toMatchObject([
    { kind: 'stuck', run: 'a', metric: 'val_f1', from: 1 },
    { kind: 'stuck', run: 'b', metric: 'loss', from: 3 },
  ]);
});

test('a metric that no check could fault is named, with the reason', async () => {
  const { runs } = await reportOn({
    'a/metrics.csv': curve('loss,gain,gen_loss,AUC', ['3,1,-1,', '2,2,1,', '1,3,-1,0.7']),
    'a/train.log': 'epoch 1 f1: 0.5',
  });
  expect(runs[0]?.unjudged.map(({ metric, reason }) => `${metric} ${reason}`)).toEqual([
    'AUC too_few',
    'gen_loss negative',
    'gain direction',
    'f1 axis',
  ]);
});

test("another project's run is a baseline only when it is asked for, or set for this project", async () => {
  const files = { 'ads/baseline.csv': curve('AUC', [0.8]), 'feed/new.csv': curve('AUC', [0.6]) };
  const sourceOf = async (settings: object, args: object = {}) =>
    (await (await serving(files, settings))('compare', { run: 'new', ...args })).comparison?.baselineSource;
  expect(await sourceOf({ baseline: 'baseline' })).toBeUndefined();
  expect(await sourceOf({}, { usualBaseline: 'baseline' })).toBeUndefined();
  expect(await sourceOf({}, { baseline: 'baseline' })).toBe('ads/baseline.csv');
  expect(await sourceOf({ baselines: { feed: 'ads/baseline' } })).toBe('ads/baseline.csv');
});

test('slowdowns, against the baseline and within a run, and missing metrics', async () => {
  const timed = (times: number[]) =>
    curve(
      'AUC,step_time',
      times.map((time) => `0.7,${time}`),
    );
  expect(
    await found({
      'baseline.csv': timed([1, 1, 1, 1, 1, 1]),
      'slow.csv': timed([2, 2, 2, 2, 2, 2]),
      'leaking.csv': timed([1, 1, 1, 1, 2, 3]),
      'unscored.csv': curve('step_time', [1, 1, 1, 1, 1, 1]),
    }),
  ).toEqual(['slow slowdown', 'leaking slowing', 'unscored missing']);
});

test('each project has its own baseline, and unrelated runs are not compared', async () => {
  const { runs, missingBaseline } = await reportOn(
    {
      'ads/DeepFM_x1.csv': curve('AUC,loss', ['0.7,0.4']),
      'ads/xDeepFM.csv': curve('AUC,loss', ['0.8,0.4']),
      'feed/old.csv': curve('AUC', [0.6]),
      'feed/new.csv': curve('AUC', [0.65]),
      'text/gpt.csv': curve('loss', [3.2]),
    },
    { baseline: 'DeepFM', baselines: { feed: 'old' } },
  );
  const pairs = runs.flatMap(({ name, comparison }) => (comparison ? `${name} ${comparison.baseline}` : []));
  expect([pairs.sort(), missingBaseline]).toEqual([['new old', 'xDeepFM DeepFM_x1'], null]);
});

test('today is what was active since a time, with stalled runs once; else the latest', async () => {
  const path = folderOf({ 'old.csv': curve('AUC', [0.7]) }, '2026-10-01T00:00:00Z');
  save(path, { 'recent.csv': curve('AUC', [0.7]), 'hung.log': 'Epoch 2/9 loss: 0.5' }, '2026-10-17T00:00:00Z');
  const call = await connect({ sources: [{ type: 'files', path }] });
  const covers = async (since?: string) => {
    const { scope, runs } = await call('report', { since });
    return [scope, ...runs.map(({ name, status }) => `${name} ${status}`)];
  };
  expect(await covers()).toEqual(['active', 'hung stalled']);
  expect(await covers('2026-10-17T01:00:00Z')).toEqual(['active', 'hung stalled']);
  expect(await covers('2026-10-18T00:00:00Z')).toEqual(['latest', 'hung stalled', 'recent unknown']);
  save(path, { 'hung.log': 'Epoch 9/9 loss: 0.4' });
  expect(await covers('2026-10-18T00:00:00Z')).toEqual(['active', 'hung finished']);
});

test('a difference has the digits that subtraction by hand gives', async () => {
  const figure = (units: number) => (units / 1e6).toFixed(6);
  const exact = fc.property(fc.nat(1e8), fc.nat(1e8), (a, b) => {
    expect(subtract(figure(a), figure(b))).toBe((a > b ? '+' : '') + figure(a - b));
  });
  await fc.assert(exact, { seed: 5 });
  expect([subtract('98.5%', '97%'), subtract('1e-05', '3e-05')]).toEqual(['+1.5%', '-0.00002']);
});
