import { describe, expect, test } from '@jest/globals';
import { read, reportOn, serving } from './support.ts';

describe('numbers as they are printed', () => {
  test.each([
    ['tps: 1,251', { tps: '1251' }],
    ['tps 1,251', { tps: '1251' }],
    ['tok/sec: 1,234,567.5', { 'tok/sec': '1234567.5' }],
    ['tps: 1_251', { tps: '1251' }],
    ["tps: 1'251", { tps: '1251' }],
    ['tps: 1\u202f251', { tps: '1251' }],
    ['tps: 1,25,100', { tps: '125100' }],
    ['tps: 12.5k', { tps: '12500' }],
    ['ppl=12,345.6,acc=1,f1=0.5', { ppl: '12345.6', acc: '1', f1: '0.5' }],
    ['reward: 10 200 frames', { reward: '10' }],
    ['loss: 2,303 acc: 0,51', { loss: '2.303', acc: '0.51' }],
  ])('%s', async (pairs, expected) => {
    const [run] = (await reportOn({ 'a.log': `step 1,000/2,000 ${pairs}` })).runs;
    expect(Object.fromEntries(run?.metrics.map(({ name, last }) => [name, last?.value]) ?? [])).toEqual(expected);
    expect([run?.metrics[0]?.last?.step, run?.status]).toEqual([1000, 'running']);
  });

  test('a run that passes a thousand tokens a second is not slower', async () => {
    const log = (tps: string) => [1, 2, 3].map((step) => `step: ${step} loss: ${9 - step}.1 tps: ${tps}\n`).join('');
    const { runs, findings } = await reportOn({ 'baseline.log': log('990'), 'faster.log': log('1,251') });
    expect([findings, runs[0]?.comparison?.speed]).toMatchObject([[], [{ percent: '+26.36%', verdict: 'better' }]]);
  });
});

describe('what is printed before a run is no part of it', () => {
  const RUN = 'step:1/3 loss:2.5\nstep:2/3 loss:1.5\n';
  const PREAMBLES = {
    'an environment and a config':
      'System environment:\n  - CUDA Runtime 12.1\n2027/01/04 09:00:01 - mmengine - INFO - Config:\ntest_cfg = dict(\n    nms=dict(iou=0.5),\n    score_thr=0.05)\n',
    YAML: 'epoch: 100\nmodel:\n  loss: 0.4\n  head:\n    loss: 0.1\ntarget_accuracy: 0.95\n',
    'a printed object': "TrainConfig(name='wide', fused=True, epoch=10, aux_loss=0.3)\n",
    arguments: 'engine/trainer: task=detect, mode=train, epochs=100, iou=0.7\n',
    hyperparameters: 'hyperparameters: a=1, b=2, c=3, d=4, e=5, f=6, g=7, iou_t=0.2\n',
    'a table': '| aux_loss | 0.3 |\nINFO   mask_loss : 0.5\n',
    'a Python script': [
      'import torch',
      '"""',
      'Expect: step 500 val_loss 3.28',
      '"""',
      '# step 9 loss 0.01',
      'best_acc, loss = 0.0, 0.0',
      'def main(epoch=3, aux_loss=0.2):',
      '    for step in range(9):',
      '        print("step 7 loss 0.5")',
      '    raise RuntimeError("CUDA out of memory")',
      'print("Training finished")',
      '==========',
      '',
    ].join('\n'),
    'a shell script': '#!/bin/bash\n#SBATCH --gpus=8\nTARGET_LOSS=3.28\necho "epoch 1 loss 0.1"\n',
  };
  test.each(Object.entries(PREAMBLES))('%s', async (_kind, preamble) => {
    expect(await read({ 'a.log': preamble + RUN })).toEqual({ a: { loss: '- 1.5@2 1.5@2' } });
    const restarted = `${preamble + RUN + preamble}step:3/3 loss:1.0\n`;
    expect(await read({ 'a.log': restarted })).toEqual({ a: { loss: '- 1.0@3 1.0@3' } });
  });

  test('its values are kept as settings', async () => {
    const { run } = await (await serving({ 'a.log': PREAMBLES.YAML + RUN }))('metrics', { run: 'a' });
    expect(run.params).toMatchObject({ epoch: '100', target_accuracy: '0.95' });
  });

  test.each([
    ['results alone', 'accuracy: 0.91\nf1 = 0.88\n', { accuracy: '- 0.91@1 0.91@1', f1: '- 0.88@1 0.88@1' }],
    ['a value a line', 'aux_loss: 0.3\nEpoch: 1\nloss: 0.5\nEpoch: 2\nloss: 0.9\n', { loss: '- 0.5@1 0.9@2' }],
    ['no counter', 'Config:\n  aux_loss: 0.3\nloss: 0.5\nloss: 0.9\n', { loss: '- 0.5@1 0.9@2' }],
    ['classes', 'class Cat: accuracy 0.9\n', { accuracy: '- 0.9@1 0.9@1' }],
    ['assignments, after its script', 'import os\nepoch = 1, loss = 0.5\n', { loss: '- 0.5@1 0.5@1' }],
    ['stray quotes', '"""\nepoch 1 loss 0.5\n', { loss: '- 0.5@1 0.5@1' }],
    [
      "COCO's summaries",
      'epoch 1 loss 0.5\n Average Precision  (AP) @[ IoU=0.75      | area=   all | maxDets=100 ] = 0.4\n',
      { loss: '- 0.5@1 0.5@1' },
    ],
    ['headings', '# Epoch 1 loss 0.5\n# Epoch 2 loss 0.9\n', { loss: '- 0.5@1 0.9@2' }],
    [
      'records with words in them',
      "{'run': 'a', 'amp': True, 'epoch': 1, 'loss': 0.5}\n{'run': 'a', 'amp': True, 'epoch': 2, 'loss': 0.9}\n",
      { loss: '- 0.5@1 0.9@2' },
    ],
  ])('but a log of %s is read', async (_kind, log, metrics) => {
    expect(await read({ 'a.log': log })).toEqual({ a: metrics });
  });
});

test("Megatron's evaluations are read, and its losses told apart", async () => {
  const held = (where: string, loss: string) =>
    ` validation loss at iteration ${where} | lm loss value: ${loss} | lm loss PPL: 2.0E+01 |\n`;
  const log = [
    '  aux_loss_coeff .................. 0.01\n',
    ' iteration       10/      20 | lm loss: 4.0E+00 | sop loss: 6.9E-01 | loss scale: 1.0 |\n',
    held('10', '3.5E+00'),
    ' iteration       20/      20 | lm loss: 3.0E+00 | sop loss: 6.0E-01 | loss scale: 1.0 |\n',
    held('20', '3.1E+00'),
    held('20 on test set', '3.2E+00'),
  ];
  expect((await read({ 'a.log': log.join('') })).a).toEqual({
    loss: '- 3.0E+00@20 3.0E+00@20',
    sop_loss: '- 6.0E-01@20 6.0E-01@20',
    validation_loss: '- 3.1E+00@20 3.1E+00@20',
    validation_ppl: '- 2.0E+01@10 2.0E+01@20',
    test_loss: '3.2E+00 - -',
    test_ppl: '2.0E+01 - -',
  });
});

test("llm.c's letters", async () => {
  const log = 's:0 tel:11.0\ns:0 eval:0.25\ns:0 trl:10.9 lr:0.0006 norm:15.3\ns:250 tel:6.1\ns:250 trl:-nan\n';
  expect(await read({ 'log124M/main.log': log })).toEqual({
    log124M: {
      val_loss: '- 6.1@250 6.1@250',
      eval_accuracy: '- 0.25@0 0.25@0',
      train_loss: '- 10.9@0 NaN@250',
      grad_norm: '- - 15.3@0',
    },
  });
});

test.each([
  ['nan.0', 'NaN'],
  ['inf.0', 'Infinity'],
])("Lightning's %s is a finding", async (shown, value) => {
  const { findings } = await reportOn({ 'a.log': `Epoch 1: [v_num=3, loss=1.5]\nEpoch 2: [v_num=3, loss=${shown}]\n` });
  expect(findings).toMatchObject([{ kind: 'not_finite', at: { step: 2, value } }]);
});

test.each([
  ['epoch 1 acc 85.5\nepoch 2 acc 10\n', { acc: '- 85.5@1 10@2' }],
  ['epoch 1 | bleu 20\nepoch 2 | bleu 2 | best_bleu 20\n', { bleu: '- 20@1 2@2' }],
  ['Epoch 1\nacc: 60\nEpoch 2\nacc: 30\n', { acc: '- 60@1 30@2' }],
  [
    'epoch 1 loss 0.5\nepoch 1 got error 404\nprecision: 16\nepoch 2: same loss 3 epochs running\n',
    { loss: '- 0.5@1 0.5@1' },
  ],
])('whole numbers in %j', async (log, metrics) => {
  expect(await read({ 'a.log': log })).toEqual({ a: metrics });
});

test("a running average is read in place of its batch's value", async () => {
  const log = [
    'Epoch: [1][5000/5005]\tLoss 2.5e+00 (2.3e+00)\tAcc@1  60.00 ( 61.00)',
    'Test: [190/196]\tLoss 5.0e-01 (1.1e+00)\tAcc@1  96.00 ( 62.00)',
    ' *   Acc@1 62.100',
    'Epoch [2/9] f1 0.85 (0.02)',
    'Test: [  0/196]\tLoss 1.0e-01 (1.0e-01)\tAcc@1  99.00 ( 99.00)',
  ];
  expect((await read({ 'a.log': log.join('\n') })).a).toEqual({
    train_Loss: '- 2.3e+00@1 2.3e+00@1',
    'train_Acc@1': '- 61.00@1 61.00@1',
    test_Loss: '- 1.1e+00@1 1.1e+00@1',
    'test_Acc@1': '- 62.100@1 62.100@1',
    f1: '- 0.85@2 0.85@2',
  });
});

test("llm.c's speeds and its HellaSwag score", async () => {
  const line = (step: number) =>
    `step ${step}/6 | loss 2.3 (+nanz)| ${step > 3 ? '1312.4 ms | 399,000' : '312.4 ms | 1,678,001'} tok/s\n`;
  const files = { 'a.log': `${[1, 2, 3, 4, 5, 6].map(line).join('')}HellaSwag: 2950/10042 = 0.293766\n` };
  expect((await reportOn(files)).findings).toMatchObject([{ kind: 'slowing', early: '312.4', late: '1312.4' }]);
  expect((await read(files)).a).toMatchObject({
    HellaSwag: '- 0.293766@6 0.293766@6',
    'tok/s': '- 1678001@1 399000@6',
  });
});

test("CatBoost's best value shows which way its metric is better", async () => {
  const round = (at: number, values: string) => `${at}:\t${values} (${at})\ttotal: 58ms\tremaining: 1.2s\n`;
  const files = {
    'a.log': round(0, 'learn: 0.6\ttest: 0.7\tbest: 0.7') + round(1, 'learn: 0.4\ttest: 0.5\tbest: 0.5'),
    'b.log': round(0, 'test: 0.7\tbest: 0.7') + round(1, 'test: 0.8\tbest: 0.8'),
  };
  expect(await read(files)).toEqual({
    a: { train_loss: '- 0.4@1 0.4@1', test_loss: '- 0.5@1 0.5@1' },
    b: { test_score: '- 0.8@1 0.8@1' },
  });
});
