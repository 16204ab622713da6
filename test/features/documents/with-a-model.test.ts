import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { exportDocument } from '../../../src/lib/markdown/export/index.ts';
import { folderOf, save } from '../../servers/experiments/support.ts';
import { type Bot, startBot } from '../../support/bot.ts';
import { createRepository } from '../../support/git-repository.ts';
import { startMlflow } from '../../support/mlflow.ts';
import { type ModelServer, startModelServer } from '../../support/model-server.ts';
import { startYuque } from '../../support/yuque.ts';
import { presses } from '../drafts/support.ts';
import { draftOn, hears, latestText } from './support.ts';

const site = createServer((_request, response) => response.end('Streaming cut the wait by 35%.'));
const repository = createRepository();
const skills = folderOf({});
let bot: Bot;
let model: ModelServer;
let yuque: Awaited<ReturnType<typeof startYuque>>;
let mlflow: Awaited<ReturnType<typeof startMlflow>>;
let page: string;

beforeAll(async () => {
  await once(site.listen(0, '127.0.0.1'), 'listening');
  page = `http://127.0.0.1:${(site.address() as AddressInfo).port}/trial`;
  repository.commit('Start', { 'model.py': 'pool = mean\n' });
  repository.commit('Weigh the history', { 'model.py': 'pool = attention\n' });
  cpSync('skills/prd', join(skills, 'prd'), { recursive: true });
  [model, yuque] = await Promise.all([startModelServer(), startYuque()]);
  const tracked = { name: 'tracked', experiment: 'vision', at: '2026-10-01T10:00:00Z', metrics: { loss: [0.9, 0.5] } };
  mlflow = await startMlflow([{ ...tracked, status: 'FAILED', log: 'RuntimeError: CUDA out of memory' }]);
  const config = {
    experiments: {
      sources: [
        { type: 'files', path: 'samples/runs' },
        { type: 'mlflow', url: mlflow.url },
      ],
    },
    git: { repositories: { ranker: repository.path } },
    files: { roots: [folderOf({ 'docs/notes.md': 'Streaming needs a proxy that does not buffer.' })] },
    web: { allow: ['127.0.0.1'], allowPrivate: ['127.0.0.1'] },
    publish: { yuque: yuque.settings, to: 'folder' },
    skills: [skills],
  };
  bot = await startBot({ config, env: model.env() });
});
afterEach(() => model.verify());
afterAll(async () => {
  await bot.close();
  await Promise.all([model.close(), yuque.stop(), mlflow.close()]);
  site.close();
  repository.remove();
});

const outline = (...headings: string[]): string => headings.map((title) => `## ${title}\nOn ${title}.`).join('\n');
const RESEARCH = outline('Summary', 'Background', 'Open questions', 'Recommendations');

test('three agents add prose to a review, less any figure of their own', async () => {
  model.will(
    'Pooling now uses attention.',
    '## Analysis\nAUC rose by 0.0056.\n\nAUC may reach 0.81.\n## Risks\n- It may overfit.\n- It costs 40% more.\n## Next steps\n- Ablate it.',
    '## Summary\nKeep it.\n## Background\nSee https://invented.example/paper.',
  );
  const review = await draftOn(bot, '/errand review attention main~1..main');
  for (const kept of [
    'Pooling now uses attention.',
    'AUC rose by 0.0056.',
    '- It may overfit.',
    '- Ablate it.',
    'Keep it.',
  ])
    expect(review).toContain(kept);
  expect(review).not.toMatch(/0\.81|40%|invented/);
  const [analyst, reviewer, writer] = model.requests.slice(-3).map(({ text }) => text);
  expect(analyst).toContain('+pool = attention');
  expect(reviewer).toContain('Pooling now uses attention.');
  expect(writer).toContain('Writing style');
});

test('one request writes a review and, once confirmed, publishes it to Yuque, even with the model down', async () => {
  model.will({ status: 400 }, { status: 400 });
  const person = bot.newPerson();
  expect(await draftOn(bot, '基于今天的实验结果，生成一篇实验复盘，确认后发布到语雀', {}, person)).toContain(
    '## 指标变化',
  );
  expect(yuque.docs).toHaveLength(0);
  await presses(bot, person, '发布');
  expect(yuque.docs).toMatchObject([{ title: expect.stringContaining('实验复盘') }]);
});

test('a run in MLflow is cited by its page, with its log', async () => {
  model.will({ status: 400 }, { status: 400 });
  const review = await draftOn(bot, '/errand review tracked');
  expect(review).toContain(`1. tracked (${mlflow.url}`);
  expect(review).toMatch(/From the log of tracked \[2\]:\n\n```\nRuntimeError: CUDA out of memory/);
});

test('a research report is written from the files, pages and uploads that were read', async () => {
  model.will(`# A title\n${RESEARCH}\n## Findings\nThe wait fell by 35% [2].\n## Sources\n- An invented book`);
  const request = `Write a research report on streaming from docs/notes.md and ${page}`;
  const { file: call } = await exportDocument({ title: 'Call', markdown: 'Users dislike waiting.' }, 'docx');
  const report = await draftOn(bot, request, { 'call.docx': call, 'torn.pdf': '%PDF-1.7 and no more' });
  expect(report).toContain('Not read: torn.pdf. The cause: the PDF file is damaged');
  expect(report).toContain('# Research report: streaming\n');
  expect(report).toContain('## Findings\n\nThe wait fell by 35% [2].');
  expect(report).toContain(`1. call.docx\n2. ${page}`);
  expect(report).not.toMatch(/A title|invented/);
  expect(model.requests.at(-1)?.text).toMatch(/dislike waiting[\s\S]*cut the wait[\s\S]*does not buffer/);
});

test('with no source named it searches the files, and with none found it asks', async () => {
  model.will(`${RESEARCH}\n## Findings\nIt saves 80% [4].`);
  const person = bot.newPerson();
  expect(await hears(bot, person, '/errand research streaming')).toMatch(
    /Publish will be refused[\s\S]*\[4\][\s\S]*80%/,
  );
  expect(await latestText(bot, person)).toContain('notes.md');
  expect(await hears(bot, person, '/errand research bees')).toContain('I have nothing to write from');
});

test("a PRD has the template's sections, and a failing model can be tried again", async () => {
  save(skills, { 'prd/templates/en.md': '# {{topic}}\n\n## Why now\n\n{{why}}\n\n## Rollout\n\n{{rollout}}\n' });
  model.will({ status: 400 }, outline('Rollout', 'Why now'));
  const person = bot.newPerson();
  expect(await hears(bot, person, 'Write a PRD for a daily digest')).toContain('did not answer');
  await presses(bot, person, 'Retry');
  expect(await latestText(bot, person)).toMatch(
    /^# a daily digest\n\n## Why now\n\nOn Why now\.\n\n## Rollout\n\nOn Rollout\./,
  );
});
