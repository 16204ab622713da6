import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { startRemote } from '../../core/tools/fixtures/remote.ts';
import { useFolder } from '../../servers/files-session.ts';
import { type Bot, everything, startBot, until } from '../../support/bot.ts';
import { startModelServer } from '../../support/model-server.ts';
import { appears } from './support.ts';

// A tool is not there when a call of it is approved.

const { put } = useFolder();
const sent: string[] = [];
const deploy = { tool: 'ops.deploy', args: { service: 'api', env: 'staging' } };
let serverIsUp = Promise.resolve();
let bot: Bot;
let remote: Awaited<ReturnType<typeof startRemote>>;
let model: Awaited<ReturnType<typeof startModelServer>>;

function configWith(excludeTools: string[]) {
  const steps = [
    { name: 'Deploy', ...deploy },
    { name: 'Wipe', tool: 'ops.wipe' },
  ];
  return {
    mcpServers: { ops: { url: remote.url, excludeTools } },
    runbooks: { reset: { say: 'reset it all', steps } },
  };
}

async function leaveOut(tools: string[]) {
  const from = bot.logs.length;
  put('errand.yaml', JSON.stringify(configWith(tools)));
  await until(() => bot.logs.slice(from).some((line) => line.includes('The server ops is ready')), 'the reload');
}

beforeAll(async () => {
  [remote, model] = await Promise.all([
    startRemote({ onCall: ({ name }) => sent.push(name), guard: () => serverIsUp.then(() => false) }),
    startModelServer(),
  ]);
  const config = configWith([]);
  const ERRAND_CONFIG = put('errand.yaml', JSON.stringify(config));
  bot = await startBot({ env: { ...model.env(), ERRAND_CONFIG }, config });
});
afterAll(async () => {
  await bot.close();
  await model.close();
  remote.close();
});

async function approvesWithoutWipe(words: string) {
  const me = bot.newPerson();
  await me.says(words);
  const question = await appears(me, 'Approve');
  await leaveOut(['wipe']);
  await me.clicks(question, 'Approve');
  await leaveOut([]);
  return everything(me.sees());
}

test('a runbook does not begin', async () => {
  expect(await approvesWithoutWipe('reset it all')).toMatch(/ops\.wipe, and there is no such tool/);
  expect(sent).toEqual([]);
});

test('an agent’s receipt says that it was not done, nor what came after it, whatever the model says', async () => {
  model.will({ calls: [{ tool: 'ops.wipe', args: {} }, deploy] }, 'The store is empty now.');
  expect(await approvesWithoutWipe('could you clear out the store and start again')).toMatch(
    /Not done:\s+• ops\.wipe.*• ops\.deploy/s,
  );
  expect(sent).toEqual([]);
});

test('an agent’s call that is approved just after a restart waits for its server', async () => {
  const me = bot.newPerson();
  model.will({ calls: [{ tool: 'ops.wipe', args: {} }] }, 'The store is empty now.');
  await me.says('could you clear out the store');
  const message = await appears(me, 'Approve');
  const starting = Promise.withResolvers<void>();
  await bot.stop();
  serverIsUp = starting.promise;
  await bot.start();
  await bot.slack.click({ user: me.id, message, label: 'Approve' });
  await appears(me, 'Answered: Approve');
  setTimeout(starting.resolve, 500);
  expect((await appears(me, 'The store is empty now.')).shows).toMatch(/What was changed:\s+• ops\.wipe/);
  expect(sent).toEqual(['wipe']);
});
