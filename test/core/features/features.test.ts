import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { erasePerson } from '../../../src/core/data/erase.ts';
import { loadExtensions } from '../../../src/core/features/extensions.ts';
import { createFeatureStore } from '../../../src/core/features/store.ts';
import { type Bot, startBot, until } from '../../support/bot.ts';
import { setUpBeside, TABLES } from '../../support/features.ts';

const folder = mkdtempSync(join(tmpdir(), 'errand-features-'));
const file = join(folder, 'errand.yaml');
let modules = 0;
function written(source: string): string {
  const path = join(folder, `feature${++modules}.mjs`);
  writeFileSync(
    path,
    `import { defineFeature, defineWorkflow, textView } from 'errand-bot'; import { z } from 'zod';\n${source}`,
  );
  return path;
}

const kudos = written(`export default defineFeature({
  name: 'kudos',
  settings: z.strictObject({ mark: z.string().default('★') }),
  wording: { en: { thanks: 'Thanks', help: 'kudos NAME' }, zh: { thanks: '谢谢', help: '点赞 某人' } },
  setUp({ settings, store, words }) {
    const board = async () => {
      const names = (await store.list('to/')).map(({ value }) => settings().mark + value).join(' ');
      const buttons = [{ label: 'Add', action: { kind: 'form', name: 'kudos', input: {} } }];
      const parts = [{ kind: 'text', text: 'Board: ' + names }, { kind: 'buttons', buttons }];
      return { view: { summary: 'Board', parts }, screen: { name: 'kudos', params: {} } };
    };
    const form = { title: 'Kudos', submit: 'Give', close: 'Close', fields: [{ kind: 'text', name: 'to', label: 'To' }] };
    return {
      help: (language) => [words(language).help],
      rules: [({ text }) => /^(kudos|点赞) /.test(text) ? { workflow: 'kudos.give', input: { to: text.split(' ')[1] } } : null],
      screens: { kudos: board },
      forms: { kudos: { open: async () => ({ form, state: {} }), submit: (_reader, { to }) => ({ workflow: 'kudos.give', input: { to } }) } },
      hooks: [{ name: 'modest', tier: 'business', on: 'beforeTask', only: ['kudos.give'], run: ({ value }) => value.to === 'me' ? { refuse: 'No.' } : undefined }],
      workflows: [
        defineWorkflow({ name: 'kudos.board', version: 1, title: 'Kudos', command: 'kudos', run: board }),
        defineWorkflow({ name: 'kudos.give', version: 1, title: 'Kudos', async run(task, { to }) {
          await store.set('to/' + to, to, { person: task.person.id });
          return words(task.language).thanks;
        } }),
      ],
    };
  },
});`);

let bot: Bot;
beforeAll(async () => {
  writeFileSync(file, JSON.stringify({ extensions: [kudos] }));
  bot = await startBot({ env: { ERRAND_CONFIG: file }, config: { extensions: [kudos] } });
});
afterAll(async () => {
  await bot.close();
  rmSync(folder, { recursive: true });
});

describe('a feature of an extension', () => {
  test('has rules, a command, a screen, a form, a hook, help and wording', async () => {
    const person = bot.newPerson();
    expect((await person.says('kudos ada')).shows).toBe('Thanks');
    expect((await person.says('kudos me')).shows).toBe('No.');
    expect((await person.runs('/errand help')).shows).toContain('kudos NAME');
    expect((await person.runs('/errand kudos')).shows).toContain('Board: ★ada');
    expect((await person.fillsIn('Add', { to: 'bo' })).shows).toContain('Board: ★ada ★bo');
    expect((await bot.newPerson().says('点赞 cy')).shows).toBe('谢谢');
  });

  test('follows its section of the config, and a bad edit keeps the last good one', async () => {
    const edit = async (features: object, logged: string) => {
      const before = bot.logs.length;
      writeFileSync(file, JSON.stringify({ extensions: [kudos], features }));
      return until(() => bot.logs.slice(before).find((line) => line.includes(logged)), logged);
    };
    await edit({ kudos: { mark: '+' } }, 'was reloaded');
    expect(await edit({ kudos: { mark: 3 } }, 'cannot be used')).toContain('features.kudos.mark');
    expect((await bot.newPerson().runs('/errand kudos')).shows).toContain('Board: +ada');
  });

  test("loses a person's own values when they are erased, and no others", async () => {
    await erasePerson(bot.db, TABLES, { person: 'U0PERSON1', dryRun: false }, bot.clock.now());
    expect((await bot.newPerson().runs('/errand kudos')).shows).toMatch(/^Board: \+cy\n/);
  });
});

describe('a store', () => {
  const storeOf = (feature: string) => createFeatureStore(bot.db, { workspace: 'T1', feature });

  test('gives back what it was given, to its own feature alone', async () => {
    const store = storeOf('one');
    for (const value of [null, false, '', 'a\0b\ud800', { z: 1, a: [2] }]) {
      await store.set('k', value);
      expect(JSON.stringify(await store.get('k'))).toBe(JSON.stringify(value));
    }
    expect(await storeOf('other').get('k')).toBeUndefined();
    expect([await store.delete('k'), await store.delete('k')]).toEqual([true, false]);
  });

  test('lists in pages, and takes a prefix letter for letter', async () => {
    const store = storeOf('pages');
    const keys = Array.from({ length: 201 }, (_, at) => `a%/${String(at).padStart(3, '0')}`);
    for (const key of [...keys, 'ab/0']) await store.set(key, 1);
    const first = await store.list('a%/');
    const rest = await store.list('a%/', { after: first.at(-1).key });
    expect([first.length, [...first, ...rest].map(({ key }) => key)]).toEqual([200, keys]);
    await store.clear('a%/');
    expect(await store.list('')).toEqual([{ key: 'ab/0', value: 1, person: null }]);
  });

  test.each([
    ['k'.repeat(501), 1, /at most 500 characters/],
    ['k', undefined, /not JSON/],
    ['k', 'v'.repeat(100_000), /over the limit/],
  ])('refuses what it cannot keep (%#)', (key, value, cause) =>
    expect(storeOf('one').set(key, value)).rejects.toThrow(cause),
  );
});

test.each([
  [{ kudoz: {} }, /features\.kudoz: no extension has such a feature\. The features are kudos/],
  [{ kudos: { marc: '+' } }, /features\.kudos: .*"marc"/],
])('the config %j is refused', async (features, cause) => {
  const loaded = await loadExtensions({ extensions: [kudos] });
  expect(() => setUpBeside(loaded, { features })).toThrow(cause);
});

test.each([
  ["name: 'My Feature', setUp: () => ({})", /feature "My Feature", name: must be one word/],
  ["name: 'a', setUp() { throw new Error('No tea.'); }", /feature "a", No tea/],
  ["name: 'a', uses: ['tea'], setUp: () => ({})", /feature "a", it uses "tea", and there is no such feature/],
  ["name: 'todos', setUp: () => ({})", /feature name "todos" is taken by Errand itself/],
  ["name: 'a', setUp: () => ({ commands: { todo() {} } })", /slash command "\/todo" is taken by Errand itself/],
  ["name: 'a', setUp: () => ({ workflow: [] })", /feature "a", setUp\(\): .*"workflow"/],
  ["name: 'a', setUp: () => ({ screens: { templates() {} } })", /screen name "templates" is taken by Errand itself/],
])('a feature with %s is refused, with its file', async (declaration, cause) => {
  const path = written(`export default defineFeature({ ${declaration} });`);
  const starting = loadExtensions({ extensions: [path] }).then(setUpBeside);
  await expect(starting).rejects.toThrow(cause);
  await expect(starting).rejects.toThrow(path);
});

describe('a slip in an extension', () => {
  const sloppy = written(`export default defineFeature({
    name: 'sloppy',
    setUp() {
      const flow = (name, run) => defineWorkflow({ name, version: 1, title: name, command: name, run });
      return {
        rules: [({ text }) => text === 'throw up' ? null.x : text === 'lead nowhere' ? { workflow: 'nope' } : null],
        lateRules: [({ text }) => text === 'xyzzy plugh' ? { workflow: 'late', input: {} } : null],
        workflows: [
          flow('late', () => 'Late is in time'),
          flow('hasty', (task) => { task.call('files.nope', {}); return 'All done'; }),
          flow('shapeless', () => ({ view: { summary: 'x', parts: [{ kind: 'txet' }] } })),
        ],
      };
    },
  });`);
  let own: Bot;
  beforeAll(async () => {
    own = await startBot({ config: { extensions: [sloppy] } });
  });
  afterAll(() => own.close());

  test.each([
    ['throw up', /A rule of the feature "sloppy" failed/],
    ['lead nowhere', /there is no workflow "nope"/],
    ['xyzzy plugh', /^Late is in time$/],
    ['/errand hasty', /^hasty: (?![\s\S]*All done)[\s\S]*files\.nope/],
    ['/errand shapeless', /failed[\s\S]*part 1 is of no kind/],
  ])('"%s" is answered at once, with the cause', async (text, shown) => {
    const person = own.newPerson();
    expect((await (text.startsWith('/') ? person.runs(text) : person.says(text))).shows).toMatch(shown);
  });
});
