import { resolve } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { wireName } from '../../../src/core/agents/toolbox.ts';
import { type ModelRequest, Models } from '../../../src/core/models/models.ts';
import {
  ContextOverflow,
  defineWorkflow,
  type Message,
  type OfferedTool,
  ToolHost,
  toolAnswer,
} from '../../../src/index.ts';
import { checkConfig } from '../../../src/wiring/config.ts';
import { type Bot, startBot, until } from '../../support/bot.ts';
import { createRepository } from '../../support/git-repository.ts';
import { startLlama, withoutLlama } from '../../support/llama-server.ts';
import { startYuque } from '../../support/yuque.ts';
import { ODD_TOOLS } from './odd-tools.ts';

const CONTEXT_TOKENS = 16_384;
/** A byte is a token here, and the time to read a prompt grows with its square. */
const TOOLS_AT_ONCE = 6;
const GRAMMAR_ERROR = /failed to parse grammar|error parsing grammar|schema conversion|unrecognized schema/i;

(withoutLlama ? describe.skip : describe)('on a real llama.cpp server', () => {
  const closers: (() => unknown)[] = [];
  let llama: Awaited<ReturnType<typeof startLlama>>;
  let bot: Bot;
  let host: ToolHost;
  let models: Models;
  let work: (call: (request: Partial<ModelRequest>) => ReturnType<Models['call']>) => Promise<string>;

  // A workflow of its own, so that the test chooses the tools that are offered.
  const asking = defineWorkflow({
    name: 'asking',
    version: 1,
    title: 'Ask the model',
    trigger: /^ask the model: (?<text>.+)$/,
    run: (task, { text }) =>
      work((request) =>
        models.call(task, {
          agent: 'assistant',
          tier: 'strong',
          system: 'Use a tool.',
          messages: [{ role: 'user', content: text }],
          ...request,
        }),
      ),
  });
  const answer = async (): Promise<string> => (await bot.newPerson().says('ask the model: what is new?')).shows;

  beforeAll(async () => {
    llama = await startLlama(CONTEXT_TOKENS);
    closers.push(llama.close);
    const [yuque, repository] = await Promise.all([startYuque(), createRepository()]);
    closers.push(
      () => yuque.stop(),
      () => repository.remove(),
    );
    repository.commit('Begin', { 'README.md': 'Hello' });
    const config = {
      models: { maxOutputTokens: 150, endpoints: { 'openai/tiny': { options: { seed: 1 } } } },
      files: { roots: [repository.path] },
      web: { allow: ['127.0.0.1'], apis: { tickets: { url: 'http://127.0.0.1/v1' } } },
      shell: {
        folder: repository.path,
        commands: {
          say: { run: ['echo', '{word}'], arguments: { word: { description: 'A number', pattern: '\\d+' } } },
        },
      },
      git: { repositories: { ranker: repository.path } },
      publish: { yuque: yuque.settings },
      experiments: { sources: [{ type: 'files', path: resolve('samples/runs') }] },
    };
    const env = { ERRAND_MODEL: 'openai/tiny', ERRAND_MODEL_URL: llama.url };
    host = new ToolHost();
    bot = await startBot({ config, env, host, workflows: [asking] });
    closers.push(() => bot.close());
    const checked = checkConfig(config, resolve('errand.yaml'));
    models = new Models({ db: bot.db, clock: bot.clock, env, config: () => checked });
  });
  afterAll(async () => {
    for (const close of closers.toReversed()) await close();
  });

  test('every built-in schema and every odd one gives a grammar', async () => {
    const builtIn = host.servers().flatMap((server) => [...server.tools.values()]);
    const all: OfferedTool[] = [
      ...builtIn.map(({ name, inputSchema }) => ({ name: wireName(name), description: '', inputSchema })),
      ...ODD_TOOLS,
    ];
    expect(builtIn.map(({ name }) => name.split('.')[0])).toEqual(
      expect.arrayContaining(['todos', 'drafts', 'files', 'web', 'shell', 'git', 'yuque', 'experiments']),
    );
    let secondTurn: object | undefined;
    for (let from = 0; from < all.length; from += TOOLS_AT_ONCE) {
      const tools = all.slice(from, from + TOOLS_AT_ONCE);
      work = async (call) => {
        const first = await call({ tools, onText: () => {} });
        const messages: Message[] = [
          { role: 'user', content: 'what is new?' },
          ...first.messages,
          ...first.calls.map((made) => toolAnswer(made, 'Nothing.')),
        ];
        // One second turn shows that the server takes a call and its result back.
        if (first.calls.length > 0 && !secondTurn) secondTurn = await call({ tools, messages });
        return 'Answered.';
      };
      expect(await answer()).toContain('Answered.');
    }
    expect(secondTurn).toBeDefined();
    expect(llama.log()).not.toMatch(GRAMMAR_ERROR);
  }, 180_000);

  test('the agent’s loop, with its own controls, gives a grammar on each turn', async () => {
    const me = bot.newPerson();
    await me.says('what is the difference between a mutex and a semaphore?');
    const turns = await bot.db.selectFrom('modelCalls').select('outcome').where('person', '=', me.id).execute();
    // The model writes nonsense, so how the task ends says nothing. The server must have taken every turn.
    expect(turns.length).toBeGreaterThan(1);
    expect(turns.filter(({ outcome }) => outcome !== 'done' && outcome !== 'truncated')).toEqual([]);
    expect(llama.log()).not.toMatch(GRAMMAR_ERROR);
  }, 120_000);

  test('a prompt that is too long is an overflow, with the size of the context', async () => {
    work = (call) =>
      call({ system: 'x'.repeat(CONTEXT_TOKENS), onText: () => {} }).then(
        () => 'It fits.',
        (error) => (error instanceof ContextOverflow ? `Over ${error.limitTokens}.` : error.message),
      );
    expect(await answer()).toContain(`Over ${CONTEXT_TOKENS}.`);
  });

  test('an image that the model cannot see does not fail the request', async () => {
    const content = [{ type: 'file' as const, data: 'iVBORw0KGgo=', mediaType: 'image/png' }];
    work = (call) => call({ messages: [{ role: 'user', content }] }).then(() => 'Answered.');
    expect(await answer()).toContain('Answered.');
  });

  // Last, since it spoils the log. Without it, a change in the server's wording would pass for success.
  test('a schema that is not made portable does show in the log', async () => {
    const parameters = { type: 'object', properties: { path: { type: 'string', pattern: '^[^\\0]+$' } } };
    const tools = [{ type: 'function', function: { name: 'read', description: '', parameters } }];
    const body = JSON.stringify({ messages: [{ role: 'user', content: 'Hi' }], tools, max_tokens: 1 });
    await (await fetch(`${llama.url}/chat/completions`, { method: 'POST', body })).text();
    expect(await until(() => GRAMMAR_ERROR.test(llama.log()))).toBe(true);
  });
});
