import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { checkModels } from '../../../src/adapters/cli/checkup/models.ts';
import { secretsIn } from '../../../src/core/config/live-config.ts';
import {
  type Message,
  type ModelReply,
  type Prompt,
  toolAnswer,
  withoutReasoning,
} from '../../../src/core/models/exchange.ts';
import { readModelConfig } from '../../../src/core/models/model-config.ts';
import { portableSchema } from '../../../src/core/models/portable-schema.ts';
import { send } from '../../../src/core/models/send.ts';
import { checkConfig, readSettings } from '../../../src/wiring/config.ts';
import { type ModelServer, startModelServer } from '../../support/model-server.ts';
import { ENDLESS_SCHEMA, ODD_SCHEMAS, ODD_TOOLS, USE_TOOL } from './odd-tools.ts';

const MODELS = {
  openai: 'openai/local',
  anthropic: 'anthropic/claude-opus-5-5',
  responses: 'openai/gpt-5.6',
  azure: 'azure/ours',
  google: 'google/gemini-3-pro',
};
const PROVIDERS = Object.keys(MODELS) as (keyof typeof MODELS)[];
const QUESTION: Message = { role: 'user', content: 'Which port?' };
const CALL = { thinking: 'Hm.', text: 'Looking.', calls: [{ tool: 'use_tool', args: { name: 'a' } }] };
const onText = () => {};

let model: ModelServer;
beforeAll(async () => {
  model = await startModelServer();
});
afterEach(() => model.verify());
afterAll(() => model.close());

const configOf = (models = {}) => checkConfig({ models }, '/errand.yaml');
const endpointOf = (env, models = {}) => readModelConfig(env, configOf(models).models).strong;
/** What is learnt of a server is kept by the model's name, so a test of that names its own. */
const at = (provider, name = '') => endpointOf({ ...model.env(provider), ERRAND_MODEL: MODELS[provider] + name });
const ask = (endpoint, prompt: Partial<Prompt> = {}) =>
  send(
    endpoint,
    { system: 'Be brief.', messages: [QUESTION], tools: [USE_TOOL], ...prompt },
    1000,
    new AbortController().signal,
  );
/** Through JSON, as after a checkpoint. */
const after = ({ messages, calls }: ModelReply, before = [QUESTION]): Message[] =>
  JSON.parse(JSON.stringify([...before, ...messages, ...calls.map((call) => toolAnswer(call, '7421'))]));
const lastBody = () => JSON.stringify(model.requests.at(-1).body);

describe.each(PROVIDERS)('%s', (provider) => {
  const SIGNED = /reasoning_content|"signature"|"encrypted_content"|"thoughtSignature":"(?!skip)/;

  describe.each([false, true])('streamed: %s', (streamed) => {
    const how = streamed ? { onText } : {};

    test('calls a tool among odd ones, gets its reasoning back, and is counted', async () => {
      const prompt = { ...how, tools: ODD_TOOLS };
      model.will(CALL, CALL, { expect: '7421', text: 'On 7421.', usage: { input: 900, output: 7, cached: 800 } });
      const first = await ask(at(provider), prompt);
      expect(first).toMatchObject({ text: 'Looking.', calls: [{ name: 'use_tool', input: { name: 'a' } }] });
      const second = await ask(at(provider), { ...prompt, messages: after(first) });
      const third = await ask(at(provider), { ...prompt, messages: after(second, after(first)) });
      expect(third).toMatchObject({ text: 'On 7421.', inputTokens: 900, outputTokens: 7, cachedTokens: 800 });
      expect(lastBody().match(new RegExp(SIGNED, 'g'))).toHaveLength(2);
      expect(model.requests.map((request) => request.streamed)).toEqual(Array(3).fill(streamed));
    });

    test('an invented tool and broken arguments come back as calls, and can be answered', async () => {
      model.will(
        { calls: [{ tool: 'no such.tool' }, { tool: 'use_tool', args: '{"name": ' }] },
        { text: 'So', truncated: true },
      );
      const reply = await ask(at(provider), how);
      expect(reply.calls.map(({ name }) => name)).toEqual(['no such__tool', 'use_tool']);
      expect(await ask(at(provider), { ...how, messages: after(reply) })).toMatchObject({
        text: 'So',
        truncated: true,
      });
    });
  });

  test('text arrives while the model is still writing, and without its thoughts', async () => {
    const seen: string[] = [];
    const begun = Promise.withResolvers<void>();
    model.will({ thinking: 'Hm.', pieces: ['<th', 'ink>hm', '</think>\n', 'On', begun.promise, ' 7421.'] });
    await ask(at(provider), { onText: (soFar) => void (seen.push(soFar) && begun.resolve()) });
    expect(seen).toEqual(['On', 'On 7421.']);
  });

  test('a stream that stops early is no answer', async () => {
    const cut = Promise.withResolvers<void>();
    model.will({ pieces: ['On', cut.promise] });
    await expect(ask(at(provider), { onText: () => cut.reject() })).rejects.toMatchObject({
      kind: expect.stringMatching(/unreadable|unavailable/),
    });
  });

  test.each([
    ['ignores-stream', 0],
    ['refuses-stream', 1],
  ] as const)('a server that %s still answers', async (trait, refusals) => {
    const seen: string[] = [];
    model.actsAs(trait);
    model.will('One.', 'Two.');
    await ask(at(provider, `-${trait}`), { onText: (soFar) => seen.push(soFar) });
    await ask(at(provider, `-${trait}`), { onText: (soFar) => seen.push(soFar) });
    expect(seen).toEqual(['One.', 'Two.']);
    expect(model.refused()).toHaveLength(refusals);
  });

  test('no other model is sent its reasoning', async () => {
    model.will(CALL);
    const messages = after(await ask(at(provider)));
    for (const other of PROVIDERS) {
      model.will('Done.');
      await ask(at(other, '-other'), { messages });
      expect(lastBody()).not.toMatch(SIGNED);
    }
  });

  test('it goes on after the prefix changed, with or without its reasoning', async () => {
    model.will(CALL, 'One.', 'Two.');
    const messages = after(await ask(at(provider)));
    expect((await ask(at(provider), { messages, system: 'Be kind.' })).text).toBe('One.');
    await ask(at(provider), { messages: withoutReasoning(messages) });
    expect(lastBody()).not.toMatch(SIGNED);
  });

  test('a file is sent, or named where the model cannot see it', async () => {
    const data = Buffer.from('%PDF-1.7 '.repeat(20_000)).toString('base64');
    const messages: Message[] = [
      { role: 'user', content: [{ type: 'file', data, mediaType: 'application/pdf', filename: 'plan.pdf' }] },
    ];
    model.will(
      { expect: data, text: 'A plan.', usage: null },
      { expect: /plan\.pdf.*cannot see it/, text: 'I cannot.' },
    );
    expect((await ask(at(provider), { messages })).inputTokens).toBeLessThan(2000);
    model.actsAs('text-only');
    expect((await ask(at(provider), { messages })).text).toBe('I cannot.');
    expect(model.refused()).toHaveLength(1);
  });

  test('the doctor makes a tool call in two turns', async () => {
    const env = { ...model.env(provider), ERRAND_MODEL: MODELS[provider] };
    const settings = { ...readSettings(env), ...configOf({ prices: { [MODELS[provider]]: { input: 1, output: 1 } } }) };
    model.will({ thinking: 'Hm.', calls: [{ tool: 'look_up' }] }, { expect: 'marigold', text: 'Marigold.' }, 'Hello.');
    expect(await checkModels(settings)).toMatchObject([{ status: 'ok' }]);
    expect(await checkModels(settings)).toMatchObject([
      { status: 'warn', detail: expect.stringContaining('did not call') },
    ]);
  });
});

test.each(['groq', 'deepseek', 'gpt-5', 'refuses-stream-options'] as const)(
  'a server like %s refuses only once',
  async (trait) => {
    const endpoint = at('openai', trait);
    model.actsAs(trait);
    model.will({ ...CALL, thinking: trait === 'groq' ? 'Hm.' : undefined }, 'One.', 'Two.');
    const messages = after(await ask(endpoint, { onText }));
    await ask(endpoint, { messages, onText });
    expect((await ask(endpoint, { messages, onText })).text).toBe('Two.');
    expect(model.refused()).toHaveLength(1);
  },
);

test('reasoning that the provider no longer takes is left out', async () => {
  model.will(CALL, { status: 400, text: 'The encrypted content for item rs_1 could not be verified.' }, 'Done.');
  await ask(at('responses'), { messages: after(await ask(at('responses'))) });
  expect(lastBody()).not.toContain('"encrypted_content"');
});

test('a server that refuses even a portable schema gets flat ones', async () => {
  model.actsAs('flat-schemas');
  model.will('Done.');
  expect((await ask(at('openai'), { tools: ODD_TOOLS })).text).toBe('Done.');
  expect(model.refused()).toHaveLength(1);
});

test('Claude is told to cache the system prompt and the conversation, and OpenAI gets one key for it', async () => {
  model.will(CALL, 'Done.', CALL, 'Done.');
  for (const provider of ['anthropic', 'responses'])
    await ask(at(provider), { messages: after(await ask(at(provider))) });
  const [, claude, first, second] = model.requests.map(({ body }) => body);
  const marked = { cache_control: { type: 'ephemeral' } };
  expect(claude).toMatchObject({ system: [marked], messages: [{ content: [marked] }, {}, { content: [marked] }] });
  expect(first.prompt_cache_key).toMatch(/.{20}/);
  expect(second.prompt_cache_key).toBe(first.prompt_cache_key);
});

test('Gemini writes a free-form object as a string, and the caller gets the object', async () => {
  model.will({ calls: [{ tool: 'use_tool', args: { name: '{}', arguments: '{"path": "a.md"}' } }] });
  expect((await ask(at('google'))).calls[0].input).toEqual({ name: '{}', arguments: { path: 'a.md' } });
});

test('a portable schema keeps what the model needs to know', () => {
  expect(portableSchema(ODD_SCHEMAS.choice)).toEqual({
    type: 'object',
    properties: {
      kind: {
        anyOf: [
          { type: 'string', enum: ['a'] },
          { type: 'string', enum: ['b'] },
        ],
      },
      a: { type: 'string' },
    },
    required: ['kind'],
  });
  expect(Object.keys(portableSchema(ODD_SCHEMAS.joined).properties)).toEqual(['a', 'b']);
  expect(portableSchema(ODD_SCHEMAS.limits).properties.text).toEqual({
    type: 'string',
    description: '(maxLength 100000)',
  });
  expect(portableSchema(ODD_SCHEMAS.names, { claude: true }).description).toContain('$filter');
  expect(JSON.stringify(portableSchema(ENDLESS_SCHEMA)).length).toBeLessThan(60_000);
});

test.each([
  [400, 'prompt is too long: 210000 tokens > 200000 maximum', 'too_long', 200_000],
  [400, "This model's maximum context length is 128000 tokens. However, you requested 130000.", 'too_long', 128_000],
  [400, 'Your input exceeds the context window of this model.', 'too_long', undefined],
  [
    400,
    'The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).',
    'too_long',
    1_048_576,
  ],
  [400, 'API key not valid. Please pass a valid API key.', 'key', undefined],
  [401, 'No.', 'key', undefined],
  [404, 'No such model.', 'not_found', undefined],
  [429, 'insufficient_quota', 'credit', undefined],
  [400, 'gemma does not support tools', 'no_tools', undefined],
])('HTTP %i, "%s", is %s', async (status, text, reason, limitTokens) => {
  model.will({ status, text });
  await expect(ask(at('openai'), { onText })).rejects.toMatchObject({
    kind: 'rejected',
    message: `HTTP ${status}: ${text}`,
    details: { reason, limitTokens },
  });
});

test.each([
  [
    'responses',
    {
      type: 'error',
      sequence_number: 1,
      error: { type: 'invalid_request_error', code: 'context_length_exceeded', message: 'Too much.' },
    },
    { details: { reason: 'too_long' } },
  ],
  [
    'openai',
    { error: { message: 'the request exceeds the available context size' } },
    { details: { reason: 'too_long' } },
  ],
  ['anthropic', { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } }, { kind: 'unavailable' }],
])('an error inside a stream of %s keeps its cause', async (provider, event, failure) => {
  model.will({ raw: `data: ${JSON.stringify(event)}\n\n` });
  await expect(ask(at(provider), { onText })).rejects.toMatchObject({
    ...failure,
    message: expect.stringContaining(event.error.message),
  });
});

test('a model has its own address, name, key, headers and options, and they are secret', async () => {
  const own = {
    url: `${model.origin}/v1?code=query-code`,
    name: 'qwen',
    headers: { 'X-Team': 'plain-words' },
    options: { temperature: 0 },
  };
  const models = { strong: 'openai/a', endpoints: { 'openai/a': own, 'openai/b': { ...own, key: 'key-of-b-alone' } } };
  const env = { OPENAI_API_KEY: 'key-of-openai' };
  model.will('One.', 'Two.');
  await ask(endpointOf(env, models));
  await ask(endpointOf(env, { ...models, strong: 'openai/b' }));
  expect(model.requests).toMatchObject([
    {
      key: undefined,
      model: 'qwen',
      path: '/v1/chat/completions?code=query-code',
      headers: { 'x-team': 'plain-words' },
      body: { temperature: 0 },
    },
    { key: 'Bearer key-of-b-alone' },
  ]);
  expect(secretsIn({ ...readSettings({}), ...configOf(models) })).toEqual(
    expect.arrayContaining(['query-code', 'plain-words', 'key-of-b-alone']),
  );
});

test('an Azure deployment with a version speaks chat completions', async () => {
  const path = '/openai/deployments/ours/chat/completions?api-version=2024-10-21';
  model.will('Done.');
  await ask(endpointOf({ ...model.env('azure'), AZURE_OPENAI_ENDPOINT: model.origin + path }));
  expect(model.requests).toMatchObject([{ path, key: 'scripted-azure-key', body: { max_completion_tokens: 1000 } }]);
});

test.each([
  [{ OPENAI_API_KEY: 'key' }, 'responses'],
  [{ OPENAI_BASE_URL: 'https://api.openai.com/v1' }, 'responses'],
  [{ OPENAI_BASE_URL: 'http://localhost/v1' }, 'chat'],
  [{ ERRAND_MODEL_URL: 'https://api.openai.com/v1' }, 'chat'],
])('openai/NAME with %j speaks %s', (env, api) => {
  expect(endpointOf({ ERRAND_MODEL: 'openai/x', ...env }).api).toBe(api);
});

test.each([
  [{ strong: 'azure/x' }, /^AZURE_OPENAI_ENDPOINT is missing/],
  [{ strong: 'google/x' }, /^GEMINI_API_KEY is missing/],
  [{ strong: 'openai/x', endpoints: { 'openai/x': { url: 'nowhere' } } }, /^models.endpoints.openai\/x.url is not/],
  [{ strong: 'openai/x', endpoints: { 'openai/x': { key: 'k', headers: { a: 'b\nc' } } } }, /headers: a holds/],
])('%j stops start-up', (models, message) => {
  expect(() => endpointOf({}, models)).toThrow(message);
});
