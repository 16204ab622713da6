import { cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { eventFile } from '../../servers/experiments/event-writer.ts';
import { curve, folderOf, save } from '../../servers/experiments/support.ts';
import { type Bot, GENERAL, type Shown, startBot, TEAM, type Teammate } from '../../support/bot.ts';
import { type ModelServer, startModelServer } from '../../support/model-server.ts';

const SAMPLES = readdirSync('samples/runs', { recursive: true, encoding: 'utf8' })
  .filter((path) => statSync(join('samples/runs', path)).isFile())
  .map((path) => [path, readFileSync(join('samples/runs', path))]);
const ASK = "Look at today's experiments, anything wrong?";

let bot: Bot;
const shows = (answers: Shown[]) => answers.map((answer) => answer.shows).join('\n');
const say = (person: Teammate, text: string, more: object = {}) =>
  person.answersTo(() => bot.slack.say({ user: person.id, channel: person.dm, text, ...more }));
const hears = async (person: Teammate, text: string, more: object = {}) => shows(await say(person, text, more));
const file = (name: string, content: string | Buffer) => ({ files: [{ name, content: Buffer.from(content) }] });

test('a person who is limited to one project learns nothing of another', async () => {
  const table = curve('AUC', [0.7, 0.8]);
  const path = folderOf({ 'ads/wide.csv': table, 'feed/tower.csv': table, 'feed/broken.json': '{' });
  const access = { roles: { member: { projects: ['ads'] } } };
  bot = await startBot({ config: { experiments: { sources: [{ type: 'files', path }] }, access } });
  try {
    const person = bot.newPerson();
    const report = await hears(person, ASK);
    expect(report).toContain('wide');
    expect(report).not.toMatch(/tower|broken/);
    expect(await hears(person, '/errand tool experiments.log {"run": "tower"}')).toContain('no run called "tower"');
  } finally {
    await bot.close();
  }
});

describe('with a folder of runs and no model', () => {
  const path = folderOf(Object.fromEntries(SAMPLES));
  const skills = folderOf({});
  beforeAll(async () => {
    cpSync('skills/experiment-report', join(skills, 'experiment-report'), { recursive: true });
    bot = await startBot({ config: { experiments: { sources: [{ type: 'files', path }] }, skills: [skills] } });
  });
  afterAll(() => bot.close());

  test('the report has findings, figures, next steps, a chart and a button', async () => {
    const answers = await say(bot.newPerson(), ASK);
    const report = shows(answers);
    expect(report).toContain('4 runs from the last 24 hours. 2 findings.');
    expect(report).toContain('high-lr: train_loss is NaN at epoch 5');
    expect(report).toContain('AUC 0.7391 (best) vs 0.7512 (final), -0.0121 (-1.61%)');
    expect(report).toContain('attention: better than the baseline');
    expect(JSON.stringify(answers).replaceAll('\\', '')).toContain('"name":"review","input":{');
    expect(JSON.stringify(answers).replaceAll('\\', '')).toContain('"runs":["high-lr","small-embedding","attention"]');
    const [chart] = answers.flatMap(({ files = [] }) => files);
    expect(bot.slack.fileContent(chart?.id ?? '').toString('latin1', 1, 4)).toBe('PNG');
    expect(new Set(answers.map((answer) => answer.thread_ts)).size).toBe(1);
  });

  test('in Chinese, and the second time it says that nothing is new', async () => {
    const person = bot.newPerson();
    expect(await hears(person, '帮我查看今天的实验报表，看看有没有异常')).toContain(
      'high-lr：train_loss 在第 5 轮变为 NaN',
    );
    expect(await hears(person, ASK)).toContain('No run has been active since the last report');
  });

  test('a remembered baseline holds in a DM, and stays out of a channel', async () => {
    const person = bot.newPerson();
    await say(person, 'Remember that my baseline is attention');
    expect(await hears(person, '/errand report small-embedding')).toContain('regression against attention');
    expect(await hears(person, '/errand report small-embedding vs high-lr')).toContain('compared with high-lr');
    expect(await hears(person, '/errand report nothing-like-it')).toContain(
      'no run or project called "nothing-like-it"',
    );
    const member = bot.person('U0NEWYORK');
    await say(member, 'Remember that my baseline is attention');
    expect(await hears(member, `@errand ${ASK}`, { channel: GENERAL })).toContain('regression against baseline');
  });

  test("editing the skill's template changes the report", async () => {
    save(skills, { 'experiment-report/templates/report.zh.md': '# 晨报\n\n{{findings}}' });
    const report = await hears(bot.newPerson(), '查看实验报表');
    expect(report).toContain('晨报');
    expect(report).not.toContain('下一步');
  });

  test('a report that is scheduled for findings only is silent without a new one', async () => {
    const person = bot.newPerson();
    await say(person, ASK);
    await say(person, '/errand schedule every day at 9am report only if something is wrong');
    const at = async (time: string) => shows(await person.answersTo(() => bot.travelTo(time)));
    save(path, { 'fine.csv': curve('AUC,gAUC,loss', ['0.8,0.7,0.4']) }, '2026-10-19T12:40:00Z');
    expect(await at('2026-10-19T13:00:01Z')).toBe('');
    save(path, { 'broken.csv': curve('loss', [1, 'nan']) }, '2026-10-20T01:00:00Z');
    const report = await at('2026-10-20T13:00:01Z');
    expect(report).toContain('2 runs since the last report');
    expect(report).toContain('broken: loss is NaN at step 2');
    expect(await at('2026-10-21T13:00:01Z')).toBe('');
  });

  test('a report that is scheduled in plain words is posted in its channel', async () => {
    const member = bot.person('U0SHANGHAI');
    await say(member, '@errand 每天早上9点帮我查看实验报表，只在有异常时通知我', { channel: TEAM });
    save(path, { 'late.csv': curve('loss', [1, 'nan']) }, '2026-10-21T20:00:00Z');
    await bot.travelTo('2026-10-22T01:00:01Z');
    expect(shows(member.sees({ channel: TEAM }))).toContain('late：loss 在第 2 步变为 NaN');
  });
});

describe('uploads beside a folder whose baseline is a DeepFM too', () => {
  const files = (contents: Record<string, string | Buffer>) => ({
    files: Object.entries(contents).flatMap(([name, content]) => file(name, content).files),
  });
  const log = (model: string, auc: string) => `model: ${model}\nepoch 1 AUC: 0.7\nTraining finished\nAUC: ${auc}\n`;
  const PAIR = files({ 'DIN_x1.log': log('DIN', '0.749537'), 'DeepFM_x1.log': log('DeepFM', '0.745152') });
  beforeAll(async () => {
    const experiments = { sources: [{ type: 'files', path: 'samples/runs' }], baseline: 'baseline' };
    bot = await startBot({ config: { experiments } });
  });
  afterAll(() => bot.close());

  test('the named baseline is the one that was sent along, in the review too', async () => {
    const person = bot.newPerson();
    const report = await hears(person, 'DIN vs DeepFM', PAIR);
    expect(report).toContain('DIN_x1: AUC is 0.59% higher than in DeepFM_x1 (0.749537 vs 0.745152).');
    expect(report).toContain('The baseline is DeepFM_x1, from DeepFM_x1.log.');
    expect(report).not.toContain('regression');
    expect(await hears(person, '/errand review DIN_x1 vs DeepFM')).toContain('Better than DeepFM');
  });

  test('with none among them nothing is compared, whatever is remembered or was sent before', async () => {
    const person = bot.newPerson();
    await say(person, '', file('baseline.log', 'step 1 val_loss: 0.1'));
    expect(await hears(person, '', file('gpt.log', 'step 1 val_loss: 3.2'))).toContain('Nothing was compared');
    await say(person, 'Remember that my baseline is attention');
    expect(await hears(person, '', PAIR)).toContain('Nothing was compared');
    expect(await hears(person, 'vs attention', PAIR)).toContain('The baseline is attention, from attention.json.');
  });

  test('it speaks well only of what it judged, and names the rest', async () => {
    const sent = files({ 'a.csv': curve('loss,gain', ['3,1', '2,2', '1,3']), 'b.log': 'hello' });
    const report = await hears(bot.newPerson(), 'anything wrong?', sent);
    expect(report).toContain('Nothing looks wrong in loss. Not read, or not in full: b.log.');
    expect(report).toContain('Not judged, since I do not know which way is better: gain.');
    expect(report).not.toContain('Nothing needs doing');
    expect(await hears(bot.newPerson(), '', file('c.log', 'Final AUC: 0.7'))).toContain('No metric could be judged.');
  });

  const exported = 'Wall time,Step,Value\n1800000000,0,0.5\n1800000060,1,0.4\n';
  const events = (time: number) => `events.out.tfevents.${time}.host`;
  const scalars = '{"step": 1, "loss": 0.9}\n{"step": 2, "loss": 0.66667}\n';
  test.each([
    ['exports', { 'run-wide-tag-val_loss.csv': exported, 'run-wide-tag-loss.csv': exported }, '1 run.'],
    [
      'copies',
      { 'scalars.json': scalars, 'x.json': scalars, 'x.log': 'step 1 loss 0.9\nstep 2 loss 0.6667' },
      '1 run.',
    ],
    [
      'a resumed run',
      { [events(1)]: eventFile('loss', [3, 2, 1]), [events(2)]: eventFile('loss', [0.5], 3) },
      '1 run.',
    ],
    ['two runs', { [events(1)]: eventFile('loss', [3, 2, 1]), [events(2)]: eventFile('loss', [3, 2, 0.5]) }, '2 runs.'],
    ['training and evaluation', { 'train.log': 'epoch 1 loss 0.9', 'eval.log': 'epoch 1 acc 0.4' }, '1 run.'],
  ])('files of one message: %s', async (_kind, contents, count) => {
    expect(await hears(bot.newPerson(), 'here you go', files(contents))).toContain(count);
  });

  test('it says what it could not pair, and where the baseline was a choice', async () => {
    const table = 'model,dataset,acc\nresnet,c10,0.93\nresnet,c100,0.72\nvit,c100,0.75\nvit,svhn,0.5\n';
    const paired = await hears(bot.newPerson(), 'vit vs resnet', file('results.csv', table));
    expect(paired).toContain('vit (c100): acc is 4.17% higher than in resnet (c100)');
    expect(paired).toContain('has the same data set, seed or settings: vit (svhn).');
    const runs = {
      'baseline_a.csv': curve('auc', [0.6]),
      'baseline_b.csv': curve('auc', [0.8]),
      'ours.csv': curve('auc', [0.7]),
    };
    expect(await hears(bot.newPerson(), '', files(runs))).toMatch(/The baseline could also be baseline_[ab]\./);
  });

  test('a log that is sent with "report" is reported on, or its fault is told', async () => {
    const rounds = '0:\tlearn: 0.6\ttotal: 5ms\tremaining: 1s\n1:\tlearn: 0.4\ttotal: 9ms\tremaining: 0us\n';
    expect(await hears(bot.newPerson(), 'report', file('catboost.txt', rounds))).toContain('train_loss');
    expect(await hears(bot.newPerson(), 'report', file('odd.log', 'nothing here'))).toContain('I found no metrics');
  });

  test('two files of one name are two runs', async () => {
    const sent = [0.5, 0.4].flatMap((loss) => file('metrics.csv', curve('loss', [1, loss])).files);
    expect(await hears(bot.newPerson(), '', { files: sent })).toContain('metrics #2');
  });
});

describe('with no config', () => {
  const RESULTS = 'Model,AUC\nbaseline,0.7500\n<!channel>,0.7400\n';
  beforeAll(async () => {
    bot = await startBot();
  });
  afterAll(() => bot.close());

  test('it says how to get runs', async () => {
    expect((await bot.newPerson().runs('/errand report')).shows).toContain('Send me a results file');
  });

  test("an upload is reported on, and stays within its sender's reach alone", async () => {
    const [sender, other] = [bot.newPerson(), bot.newPerson()];
    const answers = await say(sender, '', file('results.csv', RESULTS));
    expect(shows(answers)).toContain('0.7400 (-0.0100)');
    expect(answers.flatMap(({ pings }) => pings)).toEqual([]);
    const look = '/errand tool experiments.metrics {"run": "baseline"}';
    expect(await hears(sender, look)).toContain('0.7500');
    expect(await hears(other, look)).toContain('no run called "baseline"');
    const [sent] = bot.slack.messages({ channel: sender.dm }).flatMap(({ files = [] }) => files);
    expect(await hears(other, `/errand tool experiments.upload {"file": "${sent?.id}"}`)).toContain(
      'sent Errand no file',
    );
  });

  test('what was uploaded in a DM is not in a channel’s report', async () => {
    const person = bot.person('U0NEWYORK');
    expect(await hears(person, 'anything wrong?', file('secret.log', 'epoch 1 loss: nan'))).toContain(
      'secret: loss is NaN',
    );
    expect((await person.runs('/errand report', GENERAL)).shows).not.toContain('secret');
  });

  test('nor is it the baseline of a review there; what was sent in a channel is reached by name from a DM', async () => {
    const person = bot.person('U0BERLIN');
    await say(person, '', file('baseline.log', 'Final AUC: 0.98765'));
    await hears(person, '@errand anything wrong?', { channel: GENERAL, ...file('deep.log', 'Final AUC: 0.71') });
    const review = await hears(person, '@errand /errand review deep', { channel: GENERAL });
    expect(review).toContain('Experiment review: deep');
    expect(review).not.toContain('0.98765');
    expect(await hears(person, '/errand report deep')).toContain('0.98765');
  });

  test('logs sent together in a channel are compared there, and other members can reach them', async () => {
    const files = [...file('baseline.log', 'Final AUC: 0.75').files, ...file('wide.log', 'Final AUC: 0.71').files];
    const report = await hears(bot.person('U0NEWYORK'), '@errand anything wrong?', { channel: TEAM, files });
    expect(report).toContain('wide: regression against baseline');
    expect(await hears(bot.person('U0BERLIN'), `@errand ${ASK}`, { channel: TEAM })).toContain('wide: regression');
  });

  test('a log of several megabytes is read to its end, and one that is no text is given up', async () => {
    const log = `${`step 1 loss: 0.9 ${'.'.repeat(1000)}\n`.repeat(3000)}step 2 loss: 0.125\n`;
    expect(await hears(bot.newPerson(), 'here you go', file('long.log', log))).toContain('0.125');
    expect(await hears(bot.newPerson(), '', file('zeros.log', Buffer.alloc(3e6, 1).fill(0, 0, 99)))).toContain(
      'zeros.log',
    );
  });

  test('a broken upload gets its cause', async () => {
    expect(await hears(bot.newPerson(), '', file('trainer_state.json', '{"log_history": ['))).toContain(
      'not valid JSON',
    );
  });

  test.each([
    ['todoist.csv', readFileSync('test/fixtures/todo-files/todoist.csv', 'utf8')],
    ['list.csv', 'Title,Due\nGet AUC to 0.75,2026-11-01'],
  ])('%s still goes to the to-do import', async (name, content) => {
    expect(await hears(bot.newPerson(), '', file(name, content))).toMatch(/Import \d+ to-do/);
  });
});

describe('with a model', () => {
  let model: ModelServer;
  beforeAll(async () => {
    model = await startModelServer();
    bot = await startBot({
      env: model.env(),
      config: { experiments: { sources: [{ type: 'files', path: 'samples/runs' }] } },
    });
  });
  afterAll(async () => {
    await bot.close();
    await model.close();
  });

  test.each([
    ['is shown when its figures are the report’s', { text: 'Probably the width: AUC is 0.7391.' }, true],
    ['is dropped when it brings its own', { text: 'Probably the width: AUC fell 1.2 points.' }, false],
    ['is done without when the model fails', { status: 400 }, false],
  ])('the explanation %s', async (_case, reply, isShown) => {
    model.will({ ...reply, expect: 'Copy figures digit for digit' });
    const report = await hears(bot.newPerson(), ASK);
    expect([report.includes('Probably the width'), report.includes('2 findings')]).toEqual([isShown, true]);
    model.verify();
  });
});
