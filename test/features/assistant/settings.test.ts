import { expect, test } from '@jest/globals';
import { limitReached } from '../../../src/core/models/cost.ts';
import { readModelConfig } from '../../../src/core/models/model-config.ts';
import { SetupError } from '../../../src/lib/errors.ts';
import { checkConfig } from '../../../src/wiring/config.ts';
import { startModelServer } from '../../support/model-server.ts';

const modelConfig = (env: Record<string, string>, models = {}) =>
  readModelConfig(env, checkConfig({ models }, '/errand.yaml').models);

test.each([
  [{ ERRAND_MODEL: 'llama3' }, {}, /^ERRAND_MODEL: "llama3".*openai\/NAME/],
  [{ ERRAND_MODEL: 'anthropic/x' }, {}, /^ANTHROPIC_API_KEY is missing/],
  [{ ERRAND_MODEL: 'openai/x' }, {}, /^OPENAI_API_KEY is missing.*ERRAND_MODEL_URL/],
  [{ ERRAND_MODEL: 'openai/x', OPENAI_API_KEY: 'two words' }, {}, /^OPENAI_API_KEY holds a space/],
  [{ ERRAND_MODEL: 'openai/x', ERRAND_MODEL_URL: 'localhost:11434' }, {}, /^ERRAND_MODEL_URL is not a usable address/],
  [{ ERRAND_MODEL_URL: 'http://localhost/v1' }, {}, /^ERRAND_MODEL_URL is set, but no model/],
  [{}, { cheap: 'mini' }, /models\.cheap must be anthropic\/NAME/],
  [{}, { limits: { turns: 0 } }, /models\.limits\.turns must be a number above 0/],
  [{}, { prices: { 'openai/x': { input: 'free', output: 1 } } }, /input must be US dollars/],
])('%j with %j stops start-up and names the setting', (env, models, message) => {
  expect(() => modelConfig(env, models)).toThrow(message);
  expect(() => modelConfig(env, models)).toThrow(SetupError);
});

test('a key alone sets no model', () => {
  expect(modelConfig({ OPENAI_API_KEY: 'key' })).toBeNull();
});

test('ERRAND_MODEL serves both tiers, and a local server needs no key', () => {
  const local = { name: 'Qwen/Qwen3:8b', url: 'http://localhost:11434/v1', key: undefined };
  const env = { ERRAND_MODEL: 'openai/Qwen/Qwen3:8b', ERRAND_MODEL_URL: 'http://localhost:11434/v1/chat/completions' };
  expect(modelConfig(env)).toMatchObject({ strong: local, cheap: local, fallback: null });
});

test('the scripted server fails a test on an unused reply and on an unexpected request', async () => {
  const model = await startModelServer();
  model.will('Hello');
  expect(model.verify).toThrow('Unused reply: "Hello"');
  const body = JSON.stringify({ messages: [{ role: 'user', content: 'Hi' }] });
  await fetch(`${model.env().ERRAND_MODEL_URL}/chat/completions`, { method: 'POST', body });
  expect(model.verify).toThrow('Unexpected request');
  await model.close();
});

test('a task is over its time once models and tools have taken the minutes allowed', () => {
  const { limits } = checkConfig({ models: { limits: { minutes: 2 } } }, '/errand.yaml').models;
  const after = (ms: number) => limitReached({ turns: 1, tokens: 1, dollars: 0, ms }, limits);
  expect([after(119_000), after(120_000)]).toEqual([undefined, 'minutes']);
});
