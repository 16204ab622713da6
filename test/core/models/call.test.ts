import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { ContextOverflow, type ModelRequest, Models } from '../../../src/core/models/models.ts';
import { newId } from '../../../src/lib/ids.ts';
import { checkConfig } from '../../../src/wiring/config.ts';
import { type Bot, startBot } from '../../support/bot.ts';
import { type ModelServer, startModelServer } from '../../support/model-server.ts';

let bot: Bot;
let model: ModelServer;
beforeAll(async () => {
  [bot, model] = await Promise.all([startBot(), startModelServer()]);
});
afterEach(() => model.verify());
afterAll(() => Promise.all([bot.close(), model.close()]));

function call(request: Partial<ModelRequest> = {}, more = {}) {
  const prices = { 'openai/scripted': { input: 10, output: 20, cachedInput: 1 } };
  const config = checkConfig({ models: { fallback: 'anthropic/spare', prices } }, '/errand.yaml');
  const models = new Models({ db: bot.db, clock: bot.clock, env: model.env(), config: () => config });
  const task = { id: newId(), person: { workspace: 'T1', id: 'U1', zone: 'UTC' }, language: 'en', ...more };
  const messages = [{ role: 'user', content: 'Which port?' }];
  return models.call(task, { agent: 'writer', tier: 'strong', system: 'Be brief.', messages, ...request });
}

test('a prompt that is too long is thrown at once, with the limit', async () => {
  model.will({ status: 500, text: 'The maximum context length is 4096 tokens.' });
  const error = await call().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ContextOverflow);
  expect(error).toMatchObject({ limitTokens: 4096, message: expect.stringContaining('too long') });
});

test('each model’s own cause is named', async () => {
  model.will({ status: 401 }, { status: 400, text: 'Your credit balance is too low.' });
  await expect(call()).rejects.toThrow(/scripted .*key is wrong.*\n.*spare .*out of credit/);
});

test('after a broken stream the text begins again', async () => {
  const cut = Promise.withResolvers<void>();
  const seen: string[] = [];
  model.will({ pieces: ['It is', cut.promise] }, { status: 400 }, { pieces: ['On', ' 7421.'] });
  await call({ onText: (soFar) => void (seen.push(soFar) && cut.reject()) });
  expect(seen).toEqual(['It is', 'On', 'On 7421.']);
});

test('cancelling ends a stream', async () => {
  const stop = new AbortController();
  model.will({ pieces: ['It is', new Promise(() => {})] });
  await expect(call({ onText: () => stop.abort(new Error('Stopped.')) }, { signal: stop.signal })).rejects.toThrow(
    'Stopped.',
  );
});

test('cached tokens have their own price', async () => {
  const id = newId();
  model.will({ text: 'On 7421.', usage: { input: 1_000_000, cached: 900_000, output: 50_000 } });
  await call({ onText: () => {} }, { id });
  expect(await bot.db.selectFrom('modelCalls').select('cost').where('taskId', '=', id).execute()).toEqual([
    { cost: 2.9 },
  ]);
});

test('a file goes whole, even if it looks like a secret, and stays out of the trace', async () => {
  const key = ['AKIA', 'Q7W2E9R4T6Y1U3I5'].join('');
  const data = `AAA/${key}/AAA`;
  const traced: object[] = [];
  const content = [
    { type: 'text', text: `Is ${key} here?` },
    { type: 'file', data, mediaType: 'image/png', filename: 'shot.png' },
  ];
  model.will({ expect: data, text: 'No.' });
  await call({ messages: [{ role: 'user', content }] }, { trace: (event) => traced.push(event) });
  expect(model.requests[0].text).toContain('Is [hidden] here?');
  expect(JSON.stringify(traced)).toContain('shot.png');
  expect(JSON.stringify(traced)).not.toContain('AAA/');
});
