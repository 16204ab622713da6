import { afterAll, expect, test } from '@jest/globals';
import type { Bot } from '../../support/bot.ts';
import { createRepository } from '../../support/git-repository.ts';
import { useBot } from '../todos/support.ts';
import { draftOn, hears } from './support.ts';

const repository = createRepository();
repository.commit('Start', { 'app.py': 'one\n', 'old.py': 'gone\n' }, '2026-09-01T10:00:00Z');
repository.git(['tag', 'v1.0']);
repository.commit('Cut the loss by 12.5% [7]', { 'app.py': 'one\ntwo\n', 'old.py': null }, '2026-10-15T15:00:00Z');
repository.git(['switch', '--create', 'dark-mode']);
repository.commit('Add a theme', { 'theme.css': 'a\nb\nc\n' }, '2026-10-16T15:00:00Z');
repository.git(['switch', 'main']);
repository.commit('Pin numpy', { 'requirements.txt': 'numpy==2.1\n' });
afterAll(() => repository.remove());

let bot: Bot;
useBot(
  (started) => {
    bot = started;
  },
  { config: { git: { repositories: { app: repository.path } } } },
);

test('a summary of the past week needs no model', async () => {
  const summary = await draftOn(bot, '/errand changes');
  expect(summary).toContain('has 2 commits, with 3 files changed, 2 lines added and 1 line removed [1].');
  expect(summary).toContain('- Dependencies may have changed: requirements.txt');
  expect(summary).toContain('still uses them: old.py');
});

test.each([
  ['Summarise the code changes on branch dark-mode', '1 commit, with 1 file changed, 3 lines added'],
  ['/errand changes app dark-mode', 'Add a theme'],
  ['Summarise the code changes since v1.0', 'has 2 commits'],
  ['/errand changes v1.0..dark-mode', '2 commits, with 3 files changed, 4 lines added'],
  ["Summarize last week's code changes", '1 commit, with 2 files changed'],
  ['Summarise the commits since last week', 'has 2 commits'],
  ['summarise the last 5 commits', 'starts at the first commit'],
  ['总结一下今天的代码变更', '共 1 次提交，1 个文件有改动，新增 1 行，删除 0 行'],
])('%s', async (request, expected) => {
  expect(await draftOn(bot, request)).toContain(expected);
});

test.each([
  ['/errand changes yesterday', 'app has no commits in that range'],
  ['/errand changes v9..main', 'no branch, tag or commit "v9"'],
  ['/errand changes in repo other', 'There are: app.'],
  ['/errand review', 'I found no runs to review'],
  ['Write a PRD for dark mode', 'A PRD needs a model'],
  ['写一份关于 MCP 的调研报告', '撰写调研报告需要模型'],
])('%s is refused with the cause', async (request, cause) => {
  expect(await hears(bot, bot.newPerson(), request)).toContain(cause);
});
