import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { folderOf, save } from '../../servers/experiments/support.ts';
import type { Bot } from '../../support/bot.ts';
import { createRepository } from '../../support/git-repository.ts';
import { numberOf, presses, publicationsOf, withButton, writes } from '../drafts/support.ts';
import { opensForm, submits, useBot } from '../todos/support.ts';
import { draftOn, hears, latestText } from './support.ts';

const repository = createRepository();
const first = repository.commit('Start', { 'model.py': 'pool = mean\n' });
const second = repository.commit('Weigh the history', { 'model.py': 'pool = attention\nheads = 2\n' });
const run = (AUC: number, params: object): string => JSON.stringify({ metrics: { AUC }, params });

const runs = folderOf({});
cpSync('samples/runs', runs, { recursive: true });
const skills = folderOf({});
cpSync('skills/experiment-review', join(skills, 'experiment-review'), { recursive: true });
const roots = [folderOf({ 'docs/plan.md': '# Plan\n\nSee whether attention pays for its cost.' })];

let bot: Bot;
useBot(
  (started) => {
    bot = started;
  },
  {
    config: {
      experiments: { sources: [{ type: 'files', path: runs }] },
      git: { repositories: { ranker: repository.path } },
      files: { roots },
      skills: [skills],
    },
  },
);

test.each([
  ["Look at today's experiments, anything wrong?", 'Write review', 'Edit', 'Publish', '## Next steps'],
  ['帮我查看今天的实验报表，看看有没有异常', '写复盘', '编辑', '发布', '## 下一步'],
])('from "%s" to a published review', async (request, write, edit, publish, heading) => {
  const person = bot.newPerson();
  await hears(bot, person, request);
  expect(await presses(bot, person, write)).toContain('+0.0056 (+0.75%)');
  const draft = numberOf(withButton(person, publish));

  await opensForm(person, withButton(person, edit), edit);
  await submits(person, { part1: '# Attention is worth keeping\n\n' });
  const shown = await presses(bot, person, publish);

  const [publication, ...others] = await publicationsOf(bot, draft);
  expect(others).toEqual([]);
  expect(publication).toMatchObject({ version: 2, status: 'published' });
  expect(shown).toContain(publication?.url);
  const published = readFileSync(publication?.place ?? '', 'utf8');
  expect(published).toContain('# Attention is worth keeping');
  expect(published).toContain(heading);
  expect(new Set(person.sees().map((message) => message.thread_ts)).size).toBe(1);
});

test.each(['baseline', 'attention', 'small-embedding', 'high-lr'])(
  'the review of %s passes the check',
  async (name) => {
    expect(await draftOn(bot, `/errand review ${name}`)).toContain(`# Experiment review: ${name}\n`);
  },
);

test('it covers metrics, size and settings, and says what is missing', async () => {
  const review = await draftOn(bot, '/errand review attention');
  expect(review).toContain('| AUC | 0.7568 (final) | 0.7512 (final) | +0.0056 (+0.75%) better |');
  expect(review).toContain('| attention | 13102593 | +622272 (+4.99%) | gpus: 1 |');
  expect(review).toContain('| attention | model | DeepFM | DIN |');
  expect(review).toContain('No training log was found for attention.');
  expect(review).toContain('no commit was recorded');
  expect(await draftOn(bot, '/errand review baseline')).toContain('Training finished. Loading the best checkpoint');
});

test('a changed figure is refused, by its line', async () => {
  const person = bot.newPerson();
  await hears(bot, person, '/errand review attention');
  await writes(person, withButton(person, 'Publish'), 'replace "AUC 0.7568" with "AUC 0.7968"');
  expect(await presses(bot, person, 'Publish')).toMatch(/line 7.*0\.7968/i);
  expect(await publicationsOf(bot, numberOf(withButton(person, 'Publish')))).toEqual([]);
});

test('in the review of two uploaded logs, each made-up figure is named before anything is published', async () => {
  const log = (aucs: number[]): string =>
    aucs
      .flatMap((auc, at) => [
        `2022-08-23 1${at}:00:00,100 P1 INFO [Metrics] AUC: ${auc} - gAUC: ${(auc - 0.08).toFixed(4)}`,
        `2022-08-23 1${at}:00:01,100 P1 INFO ************ Epoch=${at + 1} end ************`,
      ])
      .join('\n');
  const person = bot.newPerson();
  const logs = { 'DIN_clips_x1.log': log([0.7, 0.72, 0.7344]), 'DeepFM_clips_x1.log': log([0.69, 0.71, 0.72]) };
  expect(await hears(bot, person, 'write a review against DeepFM_clips_x1', logs)).toContain('(+2.00%)');
  const preview = withButton(person, 'Publish');
  expect(preview.shows).not.toContain('⚠️');
  const adds = (text: string) => writes(person, preview, `add "${text}" to Summary`);
  expect(await adds("DIN's AUC is 2% higher than DeepFM's 0.72.")).not.toContain('⚠️');
  await adds('Recall is 0.93');
  const named = /: 0\.93 does not match[\s\S]*: 50% does not match.*\(\+2\.00%\)/;
  expect(await adds('DIN improved AUC by 50%')).toMatch(named);
  expect(await presses(bot, person, 'Publish')).toMatch(named);
  expect(await publicationsOf(bot, numberOf(preview))).toEqual([]);
});

test('the request picks runs, baseline, files and pages, and what cannot be read is said', async () => {
  const review = await draftOn(
    bot,
    'Write a review of run attention against small-embedding using docs/plan.md, docs/gone.md and https://example.com/a',
  );
  expect(review).toContain('The baseline for attention is the run small-embedding [3].');
  expect(review).toContain('> Plan See whether attention pays for its cost.');
  expect(review).toContain('Not read: docs/gone.md');
  expect(review).toContain('Not read: example.com/a. No site is allowed');
});

test('so does the form', async () => {
  const person = bot.newPerson();
  await hears(bot, person, '/errand review choose');
  expect(await opensForm(person, withButton(person, 'Choose sources'), 'Choose sources')).toContain('high-lr');
  expect(await submits(person, {})).toEqual({ others: 'Tick or name at least one run.' });
  expect(await submits(person, { others: 'high-lr', pages: 'wiki' })).toHaveProperty('pages');
  await submits(person, { others: 'high-lr, attention', paths: 'docs', pages: '' });
  expect(await latestText(bot, person)).toMatch(/^# Experiment review: high-lr, attention\n[\s\S]*1\. docs\/plan\.md/);

  await opensForm(person, withButton(person, 'Choose sources'), 'Choose sources');
  await submits(person, { baseline: 'small-embedding' });
  expect(await latestText(bot, person)).toContain('for high-lr, attention is the run small-embedding');
});

test('an unknown run is refused with the known ones', async () => {
  expect(await hears(bot, bot.newPerson(), '/errand review nothing')).toMatch(/called "nothing".*attention/);
});

test('"write a review" is about experiments only after a report on them, or with results', async () => {
  const person = bot.newPerson();
  expect(await hears(bot, person, 'write a review of attention')).not.toContain('Experiment review');
  await hears(bot, person, '/errand report small-embedding attention');
  expect(await draftOn(bot, 'write a review of attention', {}, person)).toContain('# Experiment review: attention\n');
  expect(await draftOn(bot, 'write a review', {}, person)).toContain('review: small-embedding, attention\n');
  expect(await draftOn(bot, 'write a review against high-lr', {}, person)).toContain('is the run high-lr');

  const sent = { 'wide.csv': 'epoch,AUC\n1,0.70\n2,0.76\n', 'why.md': 'A wider tower.' };
  expect(await draftOn(bot, 'write a review', sent)).toMatch(/review: wide\n[\s\S]*> A wider tower\./);
  expect(await hears(bot, bot.newPerson(), 'write a review', { 'empty.csv': ' ' })).toContain('the file is empty');
});

test('the code change is the diff between the commits of the run and its baseline', async () => {
  const sent = {
    'before.json': run(0.7, { git_commit: first, api_key: 'the-old-key' }),
    'after.json': run(0.8, { git_commit: second, api_key: 'the-new-key' }),
    'lost.json': run(0.8, { git_commit: 'abcdef1234' }),
  };
  const review = await draftOn(bot, 'write a review against before', sent);
  expect(review).toContain('has 1 commit, with 1 file changed, 2 lines added and 1 line removed');
  expect(review).toContain('Weigh the history');
  expect(review).toMatch(/lost: the code diff is not available.*abcdef1234/);
  expect(review).not.toContain('the-new-key');
  expect(await draftOn(bot, `/errand review attention ${first}..main`)).toContain('| model.py | modified | 2 | 1 |');
});

test("a log's secrets and markup stay out of the way of publishing", async () => {
  const log = 'epoch 1 loss: 0.9\npassword=hunter2hunter2\n```\n# see [9] http://x.example\nepoch 2 loss: 0.5\n';
  const review = await draftOn(bot, 'write a review', { 'a_[1]|b.log': log });
  expect(review).toContain('# see [9]');
  expect(review).not.toContain('hunter2');
});

test('editing the template changes the draft, and Regenerate keeps the runs', async () => {
  const person = bot.newPerson();
  await hears(bot, person, '写一篇 attention 的实验复盘');
  save(skills, { 'experiment-review/templates/zh.md': '# 周会：{{runs}}\n\n## 要点\n\n{{summary}}\n' });
  await presses(bot, person, '重新生成');
  expect(await latestText(bot, person)).toMatch(/^# 周会：attention\n\n## 要点\n\n- attention \[1\]：优于 baseline/);

  save(skills, { 'experiment-review/templates/zh.md': '{{weather}}' });
  expect(await hears(bot, person, '生成一篇实验复盘')).toContain('用到了 weather');
  repository.remove();
});

test('a percentage and a size in millions are in the snapshot, so a person can repeat them', async () => {
  const person = bot.newPerson();
  await draftOn(bot, 'write a review', { 'slim.csv': 'Model,accuracy,params\nslim,90.10%,2.5M\n' }, person);
  const adds = (text: string) => writes(person, withButton(person, 'Publish'), `add "${text}" to Risks`);
  expect(await adds('Its accuracy is 90.1%, with 2,500,000 parameters.')).not.toContain('⚠️');
  expect(await adds('Its accuracy is 91.1%.')).toContain('91.1% does not match');
});

test("a device's index is no resource", async () => {
  save(runs, { 'carded.json': run(0.7, { gpu: 6, device: 'cuda:1', n_gpu: 2, gpu_name: 'A100' }) });
  expect(await draftOn(bot, '/errand review carded')).toContain('| n_gpu: 2, gpu_name: A100 |');
});
