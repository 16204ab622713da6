import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { loadExtensions } from '../../../src/core/features/extensions.ts';
import { startSandbox, visibleText } from '../../../src/dev/sandbox/index.ts';
import { until } from '../../support/bot.ts';
import { createTestDatabase } from '../../support/database.ts';
import { setUpBeside } from '../../support/features.ts';
import { CLI, launch, slackEnv } from '../../support/process.ts';

// Far from any node_modules, and marked as CommonJS, as `npm init` leaves a folder.
const folder = mkdtempSync(join(tmpdir(), 'errand extensions-'));
writeFileSync(join(folder, 'package.json'), '{"type": "commonjs"}');
afterAll(() => rmSync(folder, { recursive: true }));

let files = 0;
function written(content: string, extension = 'mjs'): string {
  const path = join(folder, `file${++files}.${extension}`);
  writeFileSync(path, content);
  return path;
}

// Jest has a module loader of its own, so Errand's is tested in real processes.
const loads = (...extensions: string[]) => loadExtensions({ extensions }, (path) => import(path)).then(setUpBeside);

const workflow = (more = '') =>
  `{ name: 'tea', version: 1, title: 'Tea', start: 'brew', states: { brew: { label: 'Brew', run() {} } }, ${more} }`;

test('the worked example runs in the real command, beside extensions in JavaScript', async () => {
  cpSync('examples/focus/focus.ts', join(folder, 'focus.ts'));
  mkdirSync(join(folder, 'notes'));
  const helper = written("import { z } from 'zod'; export const input = z.object({ text: z.string() });", 'js');
  const greeter = (name: string) =>
    `defineWorkflow({ name: '${name}', version: 1, title: 'Greet', command: '${name}', input, start: 'say',
      states: { say: { label: 'Say', run: (_task, { text }) => ({ done: '${name}, ' + text }) } } })`;
  const others = [
    written(
      `import { defineWorkflow } from 'errand-bot'; import { input } from './${helper.split('/').at(-1)}';
      export default [${greeter('hello')}];`,
      'js',
    ),
    written(
      `const { defineWorkflow } = require('errand-bot'); const input = require('zod').any();
      module.exports = { workflows: [${greeter('howdy')}] };`,
      'cjs',
    ),
  ];
  const config = written(
    JSON.stringify({ extensions: ['./focus.ts', ...others], files: { roots: ['notes'] } }),
    'yaml',
  );
  const [slack, database] = [await startSandbox(), await createTestDatabase()];
  const bot = launch([CLI, 'start'], { ...slackEnv(slack), ...database.env, ERRAND_CONFIG: config });
  const user = 'U0NEWYORK';
  const channel = slack.dmChannel(user);
  const shows = (text: string) =>
    until(() => slack.messages({ fromBot: true }).find((message) => visibleText(message).includes(text)), text);
  try {
    await bot.prints(/Errand is ready/);
    await slack.say({ user, channel, text: 'focus on the budget for 1 second' });
    const message = await shows('Time is up');
    expect(readdirSync(join(folder, 'notes'))).toEqual([]);
    await slack.click({ user, message, label: 'Approve' });
    const [path = ''] = visibleText(await shows('Logged “the budget”')).match(/focus\/\S+\.md/) ?? [];
    expect(readFileSync(join(folder, 'notes', path), 'utf8')).toMatch(/^# the budget/);

    await slack.say({ user, channel, text: 'focus on everything for 500 minutes' });
    await shows('Take a break after 120 minutes.');
    // Only the running Errand's own Refusal is told as it stands, and not as a failure with Retry.
    await slack.say({ user, channel, text: 'focus on nothing for 0 minutes' });
    expect(visibleText(await shows('needs some time'))).toBe('A session needs some time. Try 25 minutes.');
    for (const word of ['hello', 'howdy']) {
      await slack.command({ user, channel, command: '/errand', text: `${word} there` });
      await shows(`${word}, there`);
    }
  } finally {
    await bot.kill('SIGTERM');
    await slack.close();
    await database.drop();
  }
}, 120_000);

test.each([
  ['a syntax error', 'export const fine = 1;\nexport const broken: = 2;', (path: string) => `(at ${path}:2)`],
  [
    'the name of a built-in workflow',
    `export default ${workflow("name: 'todo.add'")};`,
    (path: string) => `${path}: the workflow name "todo.add" is taken by Errand`,
  ],
])('%s stops the command with the file and the cause, and no stack', async (_fault, content, cause) => {
  const path = written(content, 'ts');
  const [slack, database] = [await startSandbox(), await createTestDatabase()];
  const config = written(JSON.stringify({ extensions: [path] }), 'yaml');
  const bot = launch([CLI, 'start'], { ...slackEnv(slack), ...database.env, ERRAND_CONFIG: config });
  expect(await bot.exited.finally(() => Promise.all([slack.close(), database.drop()]))).toBe(1);
  expect(bot.output()).toContain(cause(path));
  expect(bot.output()).not.toMatch(/^\s+at /m);
});

test.each([
  ['export const answer = 42;', /exports no feature, workflow, agent or hook/],
  ["throw new Error('TEA_URL is not set');", /TEA_URL is not set/],
  [`export default ${workflow("start: 'boil'")};`, /workflow "tea", start: must name one of its states/],
  [`export default ${workflow('trigger: /tea/g')};`, /trigger: must not have the flag g/],
  [`export default ${workflow('states: { brew: { label: "Brew" } }')};`, /states.brew.run: must be a function/],
  ["export default { name: 'x', tier: 'debug', on: 'beforeTools', run() {} };", /hook "x", on: .*"beforeTool"/],
  ["export default { name: 'assistant', instructions: 'Help.' };", /agent name "assistant" is taken by Errand/],
  [`export default ${workflow("command: 'help'")};`, /command "help" is taken by Errand/],
])('%s is refused with its file and the cause', async (content, cause) => {
  const path = written(content);
  const loading = loads(path);
  await expect(loading).rejects.toThrow(cause);
  await expect(loading).rejects.toThrow(path);
});

test('a missing file, a folder, and a name that two modules use are refused', async () => {
  await expect(loads(join(folder, 'absent.ts'))).rejects.toThrow(/absent.ts: there is no/);
  await expect(loads(folder)).rejects.toThrow(/not a file/);
  const twins = [1, 2].map(() => written(`export const tea = ${workflow()}; export default tea;`));
  await expect(loads(...twins)).rejects.toThrow(`${twins[1]}: the workflow name "tea" is taken by ${twins[0]}`);
});
