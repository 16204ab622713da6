import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { buttonLabels } from '../../../src/dev/sandbox/index.ts';
import type { Bot } from '../../support/bot.ts';
import { createScripts, startTeam } from '../runbooks/support.ts';

const scripts = createScripts();
const step = { tool: 'shell.ship', args: { node: '{service}' } };

let bot: Bot;
beforeAll(async () => {
  bot = await startTeam(scripts, {
    runbooks: {
      deploy: {
        say: ['deploy {service} to {env}', '部署{service}到{env}'],
        params: { env: ['staging', 'prod'] },
        steps: [step],
      },
      rollback: { say: 'rollback {service} in {env}', steps: [step] },
    },
    aliases: { 'restart {node}': 'shell.reboot', 'take out {node} from the pool': 'shell.drain' },
  });
});
afterAll(async () => {
  await bot.close();
  scripts.remove();
});

test.each([
  ['can you deploy api to staging please', 'Deploy api to staging?'],
  ['Deploy api to staging.', 'Deploy api to staging?'],
  ['deploy api to prod!!', 'Deploy api to prod?'],
  ['deploy *api* to *prod*', 'Deploy api to prod?'],
  ['*deploy api to prod*', 'Deploy api to prod?'],
  ['hey, could you please deploy `api` to Prod? thanks!', 'Deploy api to prod?'],
  ['帮我部署api到prod吧', 'Deploy api to prod？'],
  ['部署一下api到prod', 'Deploy api to prod？'],
  ['please restart web1.', '"node": "web1"'],
  ['restart 1.2.3.', '"node": "1.2.3"'],
])('"%s" is the pattern itself', async (text, shown) => {
  expect((await bot.newPerson().says(text)).shows).toContain(shown);
});

test.each([
  ['deplyo api to staging', 'Deploy api to staging'],
  ['deploy api v1.4.2 to prod', 'Deploy api to prod'],
  ['deploy the api service to production now', 'Deploy api to prod'],
  ['deploy api to prod today', 'Deploy api to prod'],
  ['deploy api prod', 'Deploy api to prod'],
  ['deploy api on staging', 'Deploy api to staging'],
  ['roll back api on prod asap', 'Rollback api in prod'],
  ['roll-back api in prod', 'Rollback api in prod'],
  ['部署api至prod', 'Deploy api to prod'],
  ['restrat web1', 'Restart web1'],
  ['restart web1 asap', 'Restart web1'],
  ['takeout web1 from pool', 'Take out web1 from the pool'],
])('"%s" gets a question, and nothing happens', async (text, title) => {
  const person = bot.newPerson();
  const answer = await person.says(text);
  expect(buttonLabels(answer)[0]).toBe(title);
  expect(buttonLabels(answer)).toHaveLength(2);
  expect(await bot.db.selectFrom('todos').select('title').where('list', '=', person.id).execute()).toEqual([]);
});

test.each([
  'remind me to deploy api to prod tomorrow',
  'restart the conversation with legal about the lease',
  'take out the bins tomorrow',
  'deploy the new onboarding guide to every sales office by Friday',
  'review the deploy to prod',
])('"%s" is left to the to-do rules', async (text) => {
  const { shows } = await bot.newPerson().says(text);
  expect(shows).toMatch(/^Added|Add as a to-do$/);
  expect(shows).not.toContain('Did you mean');
});

test('the question says what it leaves out, and its button leads to the usual approval', async () => {
  const person = bot.newPerson();
  const answer = await person.says('deploy api v1.4.2 to prod');
  expect(answer.shows).toContain('Did you mean “Deploy api to prod”? That leaves out “v1.4.2”. Nothing has been run.');
  await person.clicks(answer, 'Deploy api to prod');
  expect(scripts.calls()).toEqual([]);
  await person.clicks(
    person.sees().findLast((message) => buttonLabels(message).includes('Approve')),
    'Approve',
  );
  expect(scripts.calls()).toEqual(['ship api']);
});

test('an alias’s task has its words for a title', async () => {
  const person = bot.newPerson();
  await person.clicks(await person.says('restart web1'), 'Approve');
  expect((await person.runs('/errand tasks')).shows).toContain('Restart web1');
  scripts.reset();
});

test.each(['tomorrow at 3am deploy api to prod', 'deploy api to prod tomorrow at 3am'])(
  '"%s" offers a schedule',
  async (text) => {
    const person = bot.newPerson();
    expect((await person.clicks(await person.says(text), 'On Tue, Oct 20 03:00: Deploy api to prod')).shows).toContain(
      'Scheduled',
    );
  },
);

test('"dry run" in words is a dry run', async () => {
  expect((await bot.newPerson().says('deploy api to prod dry run')).shows).toContain('Nothing was run.');
});
