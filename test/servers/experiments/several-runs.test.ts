import { describe, expect, test } from '@jest/globals';
import { curve, type Files, read, reportOn, serving } from './support.ts';

/** Each run with its baseline and the change in its first metric, or with the reason for having none. */
async function pairs(files: Files, args: { runs?: string[]; baseline?: string } = {}) {
  const { runs } = await (await serving(files))('report', args);
  return Object.fromEntries(
    runs
      .filter(({ isBaseline }) => !isBaseline)
      .map(({ name, comparison: one, uncompared }) => [
        name,
        one ? `${one.baseline} ${one.metrics[0]?.difference}` : uncompared,
      ]),
  );
}

describe('rows of one name', () => {
  test('are compared on the same data set only, even on request', async () => {
    const table = 'Model,Dataset,acc\nresnet,c10,0.93\nresnet,c100,0.72\nvit,c10,0.94\nvit,c100,0.75\nvit,svhn,0.5\n';
    expect(await pairs({ 'r.csv': table }, { runs: ['vit'], baseline: 'resnet' })).toEqual({
      'vit (c10)': 'resnet (c10) +0.01',
      'vit (c100)': 'resnet (c100) +0.03',
      'vit (svhn)': 'unmatched',
    });
  });

  test.each(['seed', 'fold', 'shots'])('are paired by %s', async (column) => {
    const table = `model,${column},auc\nbaseline,1,0.70\nbaseline,2,0.74\nours,2,0.73\nours,1,0.72\n`;
    expect(await pairs({ 'r.csv': table })).toEqual({
      [`ours (${column} 1)`]: `baseline (${column} 1) +0.02`,
      [`ours (${column} 2)`]: `baseline (${column} 2) -0.01`,
    });
  });

  test('are each compared with a baseline that was run once', async () => {
    expect(await pairs({ 'r.csv': 'model,seed,auc\nbaseline,1,0.70\nours,1,0.72\nours,2,0.73\n' })).toEqual({
      'ours (seed 1)': 'baseline (seed 1) +0.02',
      'ours (seed 2)': 'baseline (seed 1) +0.03',
    });
  });

  test('are no baseline when nothing tells them apart', async () => {
    expect(await pairs({ 'r.csv': 'model,auc\nbaseline,0.70\nbaseline,0.74\nours,0.72\n' })).toEqual({
      ours: 'unmatched',
    });
  });

  test('make a curve for each seed, unless one training goes on under new seeds', async () => {
    const files = {
      'a.csv': 'seed,step,loss\n1,1,0.9\n2,1,0.8\n1,2,0.7\n2,2,0.6\n',
      'b.csv': 'seed,step,loss\n7,1,0.9\n8,2,0.5\n',
    };
    expect(await read(files)).toEqual({
      'a (seed 1)': { loss: '- 0.7@2 0.7@2' },
      'a (seed 2)': { loss: '- 0.6@2 0.6@2' },
      b: { loss: '- 0.5@2 0.5@2' },
    });
  });

  test('are one run where the data set is a split', async () => {
    expect(await read({ 'a.csv': 'step,dataset,loss\n1,train,0.9\n1,val,1.1\n' })).toEqual({
      a: { train_loss: '- 0.9@1 0.9@1', val_loss: '- 1.1@1 1.1@1' },
    });
  });
});

describe('several trainings in one log', () => {
  const epochs = (auc: number) => `Epoch 1/2\nval_auc: 0.5\nEpoch 2/2\nval_auc: ${auc}\n`;
  const folds = (...aucs: number[]) => aucs.map((auc, at) => `Fold ${at + 1}\n${epochs(auc)}`).join('');

  test('folds are compared by their stated mean, or else fold by fold', async () => {
    const [base, ours] = [folds(0.9, 0.6), folds(0.8, 0.8)];
    const stated = { 'baseline.log': `${base}CV mean val_auc: 0.75`, 'ours.log': `${ours}Average val_auc: 0.80` };
    expect(await pairs(stated)).toMatchObject({ ours: 'baseline +0.05', 'ours (fold 1)': 'summed_up' });
    expect(await pairs({ 'baseline.log': base, 'ours.log': ours })).toEqual({
      'ours (fold 1)': 'baseline (fold 1) -0.1',
      'ours (fold 2)': 'baseline (fold 2) +0.2',
    });
  });

  test.each([
    ['under headings', `Training model: resnet\n${epochs(0.8)}Training model: vit\n${epochs(0.7)}`],
    [
      'in turns',
      [1, 2]
        .map((at) => `model=resnet epoch ${at} val_auc=0.${6 + at}\nmodel=vit epoch ${at} val_auc=0.${5 + at}\n`)
        .join(''),
    ],
  ])('models %s keep their names', async (_kind, log) => {
    expect(await read({ 'a.log': log })).toEqual({
      resnet: { val_auc: '- 0.8@2 0.8@2' },
      vit: { val_auc: '- 0.7@2 0.7@2' },
    });
  });

  test('starts that nothing explains are told, and give no verdict as a baseline', async () => {
    const files = { 'baseline.log': epochs(0.9) + epochs(0.6), 'ours.log': epochs(0.7) };
    const { problems, runs } = await reportOn(files);
    expect(problems).toEqual([{ source: 'baseline.log', code: 'several_starts', detail: '2' }]);
    expect(runs.map(({ name, status }) => `${name} ${status}`).sort()).toEqual([
      'baseline #1 finished',
      'baseline #2 finished',
      'ours finished',
    ]);
    expect(await pairs(files)).toEqual({ ours: 'unmatched' });
  });

  test.each([
    'shuffle seed: 1\nepoch 1 loss 0.9\nshuffle seed: 2\nepoch 2 loss 0.5\n',
    'epoch 1 loss 0.9\nSaved model: a1.pt\nepoch 2 loss 0.5\nSaved model: a2.pt\nRestored epoch 1 loss 0.9\n',
    'epoch 1 step 1 loss 0.9\nepoch 1 step 2 loss 0.8\nepoch 2 step 1 loss 0.7\n',
  ])('one training stays one run: %j', async (log) => {
    expect(Object.keys(await read({ 'a.log': log }))).toEqual(['a']);
  });
});

test('a choice between baselines is told', async () => {
  const files = {
    'baseline_a.csv': curve('auc', [0.6]),
    'baseline_old.csv': curve('auc', [0.8]),
    'ours.csv': curve('auc', [0.7]),
  };
  const call = await serving(files);
  expect((await call('compare', { run: 'ours' })).comparison).toMatchObject({
    baseline: 'baseline_a',
    otherBaselines: ['baseline_old'],
  });
  expect((await call('compare', { run: 'ours', baseline: 'baseline_old' })).comparison).not.toHaveProperty(
    'otherBaselines',
  );
});

test("an evaluation's file belongs to the training's beside it", async () => {
  const files = {
    'train.log': 'epoch 1 loss 0.9\nepoch 2 loss 0.5\n',
    'eval.log': 'epoch 1 loss 1.1\nepoch 2 loss 0.7\n',
    'test.log': 'accuracy: 0.91\n',
    'vit_eval.log': 'epoch 1 acc 0.3\n',
  };
  expect(await read(files)).toEqual({
    train: { loss: '- 0.5@2 0.5@2', val_loss: '- 0.7@2 0.7@2', test_accuracy: '0.91 - -' },
    vit_eval: { acc: '- 0.3@1 0.3@1' },
  });
});

describe('a header of two rows', () => {
  const ROWS = 'a,0.75,0.44,0.74,0.45\nb,0.70,0.49,0.76,0.43\n';
  test.each([
    'Model,Val,,Test,\n,AUC,loss,AUC,loss\n',
    'Results,,,,\n,Val,,Test,\nModel,AUC,loss,AUC,loss\n',
    'Model,Val,,Test,\nModel,AUC,loss,AUC,loss\n',
    ',Val,Val,Test,Test\n,AUC,loss,AUC,loss\nmodel,,,,\n',
  ])('%j', async (header) => {
    expect((await read({ 'r.csv': header + ROWS })).b).toEqual({
      'Val AUC': '0.70 - -',
      'Val loss': '0.49 - -',
      'Test AUC': '0.76 - -',
      'Test loss': '0.43 - -',
    });
  });

  test('may have the metric above the split', async () => {
    expect((await read({ 'r.csv': `Model,AUC,,loss,\n,val,test,val,test\n${ROWS}` })).b).toMatchObject({
      'AUC test': '0.49 - -',
    });
  });

  test('whose upper row is lost is refused', async () => {
    const { runs, problems } = await reportOn({ 'r.csv': `Model,AUC,loss,AUC,loss\n${ROWS}` });
    expect([runs, problems]).toEqual([[], [{ source: 'r.csv', code: 'repeated_heading', detail: 'AUC' }]]);
  });
});
