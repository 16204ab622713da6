import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { type Bot, everything, startBot } from '../support/bot.ts';
import { createRepository } from '../support/git-repository.ts';
import { type GitHub, startGitHub } from '../support/github.ts';
import { startYuque, type Yuque } from '../support/yuque.ts';

const repository = createRepository();
let bot: Bot;
let github: GitHub;
let yuque: Yuque;

beforeAll(async () => {
  [github, yuque] = await Promise.all([startGitHub(), startYuque()]);
  const repositories = { ranker: { path: repository.path, github: github.repository } };
  bot = await startBot({
    config: { git: { repositories, github: github.settings }, publish: { yuque: yuque.settings } },
  });
});
afterAll(async () => {
  await Promise.all([bot.close(), github.stop(), yuque.stop()]);
  repository.remove();
});

test('a diff is shown without asking', async () => {
  repository.commit('Widen the layer', { 'model.py': 'width = 128\n' });
  expect((await bot.newPerson().runs('/errand tool git.diff {}')).shows).toContain('+width = 128');
});

test("a pull request waits for approval, and is opened once though GitHub's reply is lost", async () => {
  const person = bot.newPerson();
  const asking = await person.runs(
    '/errand tool git.create_pull_request {"head":"feature","base":"main","title":"Widen"}',
  );
  expect(github.requests).toEqual([]);
  github.failNext(/^POST/, 'drop_reply');
  await person.clicks(asking, 'Approve');
  expect(everything(person.sees())).toContain('/team/ranker/pull/1');
  expect(github.pulls).toHaveLength(1);
});

test('a Yuque draft waits for approval, and is made once though the reply is lost', async () => {
  const person = bot.newPerson();
  const asking = await person.runs('/errand tool yuque.create_draft {"title":"Review","body":"Done.","slug":"review"}');
  expect(yuque.requests).toEqual([]);
  yuque.failNext(/^POST/, 'drop_reply');
  await person.clicks(asking, 'Approve');
  expect(everything(person.sees())).toContain(`${yuque.url}/team/notes/review`);
  expect([yuque.docs.length, yuque.toc.length]).toEqual([1, 0]);
});
