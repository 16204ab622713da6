import { appendFileSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { createRepository, type TestRepository } from '../support/git-repository.ts';
import { type GitHub, startGitHub } from '../support/github.ts';
import { build, connect, type Session } from './git-session.ts';

const MODEL = Array.from({ length: 20 }, (_, line) => `layer_${line} = 64\n`).join('');
const made: TestRepository[] = [];
let ranker: TestRepository;
let git: Session;
let first: string;

function newRepository(): TestRepository {
  made.push(createRepository());
  return made.at(-1);
}
const open = ({ path }: TestRepository) => connect('git', { git: { repositories: { ranker: path } } });
const subjects = async (args: Record<string, unknown>) =>
  (await git.call('log', args)).commits.map(({ subject }) => subject);

beforeAll(async () => {
  ranker = newRepository();
  first = ranker.commit('Start', { 'model.py': MODEL, 'old.txt': 'gone\n', '-n': 'a dash\n' }, '2026-10-17T10:00:00Z');
  ranker.git(['switch', '--create', 'feature']);
  const changes = {
    'model.py': null,
    'src/模型 a.py': `${MODEL}注意力 = True\n`,
    'old.txt': null,
    'w.bin': Buffer.from([0, 1]),
  };
  ranker.commit('加入注意力\n\nIt lifts gAUC.', changes, '2026-10-18T17:00:00Z');
  ranker.git(['switch', 'main']);
  ranker.commit('Add notes', { 'notes.md': 'Layer sizes (a.b)\n' }, '2026-10-20T10:00:00Z');
  git = await open(ranker);
});
afterAll(() => {
  for (const repository of made) repository.remove();
});

test('there is no server until repositories are set up, and no pull requests until GitHub is', async () => {
  expect(await build('git', {})).toBeNull();
  expect(git.tools.map(({ name }) => name)).toEqual(['repositories', 'log', 'diff', 'search', 'read']);
  expect(() => build('git', { git: { repositories: ['./ranker'] } })).toThrow('a name and a folder');
});

test('a missing folder, or one inside another repository, is named and does not spoil the list', async () => {
  mkdirSync(join(ranker.path, 'inner'));
  const repositories = {
    ranker: ranker.path,
    lost: join(ranker.path, 'lost'),
    inner: join(ranker.path, 'inner'),
    empty: newRepository().path,
  };
  const several = await connect('git', { git: { repositories } });
  expect((await several.call('repositories')).repositories).toMatchObject([
    { name: 'ranker', branch: 'main', branches: ['main', 'feature'], problem: null },
    { name: 'lost', problem: expect.stringContaining('cannot be opened') },
    { name: 'inner', problem: expect.stringContaining('not the top of a git repository') },
    { name: 'empty', branches: [], problem: null },
  ]);
  await expect(several.call('log')).rejects.toThrow(
    'Say which repository. These are set up: ranker, lost, inner, empty.',
  );
  await expect(several.call('log', { repository: 'constructor' })).rejects.toMatchObject({
    code: 'no_such_repository',
  });
  await expect(several.call('log', { repository: 'empty' })).rejects.toThrow('no commits yet');
});

test("the log is narrowed by range, path, words and the caller's own days, and paged", async () => {
  expect((await git.call('log', { base: 'main', head: 'feature' })).commits).toMatchObject([
    { subject: '加入注意力', body: 'It lifts gAUC.', author: 'Developer', parents: [first] },
  ]);
  expect(await subjects({ paths: ['-n'] })).toEqual(['Start']);
  expect(await subjects({ message: 'NOTES', author: 'developer' })).toEqual(['Add notes']);
  expect(await subjects({ head: 'feature', since: '2026-10-19', until: '2026-10-19' })).toEqual(['加入注意力']);
  expect(await git.call('log', { limit: 1 })).toMatchObject({ commits: [{ subject: 'Add notes' }], more: true });
  expect(await git.call('log', { offset: 1 })).toMatchObject({ commits: [{ subject: 'Start' }], more: false });
});

test('a diff has figures for each file, with renames and binary files', async () => {
  const diff = await git.call('diff', { base: 'main', head: 'feature', fromMergeBase: true });
  expect(diff).toMatchObject({ base: first, totals: { files: 3, additions: 1, deletions: 1 }, truncated: false });
  expect(diff.files).toEqual([
    { path: 'old.txt', previousPath: null, status: 'deleted', additions: 0, deletions: 1, binary: false },
    { path: 'src/模型 a.py', previousPath: 'model.py', status: 'renamed', additions: 1, deletions: 0, binary: false },
    { path: 'w.bin', previousPath: null, status: 'added', additions: 0, deletions: 0, binary: true },
  ]);
  expect(diff.patch).toContain('+注意力 = True');
  expect(await git.call('diff', { head: 'feature' })).toEqual(diff);
  expect((await git.call('diff', { base: 'main', head: 'feature' })).totals.files).toBe(4);
  expect(await git.call('diff', { head: first })).toMatchObject({ base: null, totals: { files: 3, additions: 22 } });
});

test('a search takes its query as text unless told otherwise, and reads only what is committed', async () => {
  writeFileSync(join(ranker.path, '.env'), 'layer_secret=1');
  expect((await git.call('search', { query: '(a.b' })).hits).toEqual([
    { path: 'notes.md', line: 1, text: 'Layer sizes (a.b)' },
  ]);
  expect((await git.call('search', { query: 'layer' })).total).toBe(21);
  expect((await git.call('search', { query: 'Layer', matchCase: true })).total).toBe(1);
  expect((await git.call('search', { query: '_1[0-2] ', regex: true })).total).toBe(3);
  expect((await git.call('search', { query: '注意力', head: 'feature' })).hits).toMatchObject([
    { path: 'src/模型 a.py', line: 21 },
  ]);
  expect(await git.call('search', { query: '--help' })).toMatchObject({ hits: [], pages: 1 });
  await expect(git.call('search', { query: '(', regex: true })).rejects.toThrow('Unmatched');
});

test('no ref or path is taken for an option, a range or a place outside', async () => {
  const written = join(ranker.path, 'written');
  for (const ref of [`--output=${written}`, '--all', 'main..feature', '^main', 'main:model.py', 'nope', '$(id)']) {
    await expect(git.call('diff', { base: ref })).rejects.toMatchObject({ code: 'no_such_ref' });
    await expect(git.call('log', { head: ref })).rejects.toMatchObject({ code: 'no_such_ref' });
  }
  for (const path of [`--output=${written}`, ':(exclude)x'])
    expect((await git.call('diff', { paths: [path] })).files).toEqual([]);
  for (const path of ['../x', 'a/../../x', ranker.path]) {
    await expect(git.call('search', { query: 'x', paths: [path] })).rejects.toMatchObject({ code: 'bad_path' });
  }
  expect(existsSync(written)).toBe(false);
});

test("no program that a repository's config names is run", async () => {
  const repository = newRepository();
  repository.commit('One', { '.gitattributes': '* diff=own filter=own\n', 'a.txt': 'one\n' });
  repository.commit('Two', { 'a.txt': 'two\n' });
  const [program, mark] = [join(repository.path, 'program'), join(repository.path, 'ran')];
  writeFileSync(program, `#!/bin/sh\ntouch ${mark}\n`, { mode: 0o755 });
  const sections = {
    core: ['pager', 'fsmonitor'],
    diff: ['external'],
    'diff "own"': ['command', 'textconv'],
    'filter "own"': ['clean', 'smudge'],
  };
  for (const [section, keys] of Object.entries(sections)) {
    appendFileSync(
      join(repository.path, '.git/config'),
      `[${section}]\n${keys.map((key) => `${key} = ${program}\n`).join('')}`,
    );
  }
  appendFileSync(join(repository.path, '.git/config'), '[color]\nui = always\n');
  const session = await open(repository);
  expect((await session.call('diff')).patch).toContain('\n-one\n+two\n');
  expect((await session.call('search', { query: 'two' })).hits).toEqual([{ path: 'a.txt', line: 1, text: 'two' }]);
  expect((await session.call('log')).commits).toHaveLength(2);
  expect(existsSync(mark)).toBe(false);
  repository.git(['diff', 'HEAD~1', 'HEAD']);
  expect(existsSync(mark)).toBe(true);
});

test('a huge change is cut off and says so, while its figures stay exact', async () => {
  const repository = newRepository();
  repository.commit('Data', {
    'data.csv': 'one row of data\n'.repeat(200_000),
    'a.js': `${'字'.repeat(5000)}needle${'y'.repeat(5000)}`,
  });
  const session = await open(repository);
  const diff = await session.call('diff');
  expect(diff).toMatchObject({ truncated: true, totals: { additions: 200_001 } });
  expect(diff.patch).toHaveLength(8000);
  const rows = await session.call('search', { query: 'row', page: 2 });
  expect([rows.truncated, rows.hits.length, rows.hits[0].line]).toEqual([true, 50, 51]);
  expect((await session.call('search', { query: 'needle' })).hits[0].text).toMatch(/^…字{100}needley{194}…$/);
});

describe('a pull request', () => {
  const wanted = { head: 'feature', base: 'main', title: 'Add attention', body: 'It lifts gAUC.' };
  let github: GitHub;
  let session: Session;
  beforeEach(async () => {
    github = await startGitHub(['main', 'feature', 'other']);
    const repositories = { ranker: { path: ranker.path, github: github.repository } };
    session = await connect('git', { git: { repositories, github: github.settings } });
  });
  afterEach(() => github.stop());

  test("is opened, and another branch's is not taken for it", async () => {
    await session.call('create_pull_request', { ...wanted, head: 'other' });
    expect(await session.call('create_pull_request', wanted)).toMatchObject({
      url: `${github.url}/team/ranker/pull/2`,
      created: true,
    });
    expect(github.pulls[1]).toMatchObject({ title: 'Add attention', body: 'It lifts gAUC.', draft: false });
  });

  test.each(['drop_reply', 'drop_request', 'late', 502] as const)(
    'is opened once when repeated after %s',
    async (fault) => {
      github.failNext(/^POST/, fault);
      await expect(session.call('create_pull_request', wanted)).rejects.toMatchObject({ code: 'outcome_unknown' });
      expect(await session.call('create_pull_request', wanted)).toMatchObject({ number: 1 });
      expect(github.pulls).toHaveLength(1);
    },
  );

  test('for a branch that was never pushed is refused with the cause', async () => {
    await expect(session.call('create_pull_request', { ...wanted, head: 'local' })).rejects.toMatchObject({
      code: 'refused',
      message: expect.stringMatching(/422 \(Validation Failed: head\).*must be on GitHub/),
    });
  });
});

describe('read', () => {
  test('gives a file as it is at a revision', async () => {
    expect(await git.call('read', { path: './old.txt', head: first })).toMatchObject({ head: first, text: 'gone\n' });
    expect((await git.call('read', { path: 'src/模型 a.py', head: 'feature' })).text).toContain('注意力 = True');
    expect((await git.call('read', { path: '-n' })).text).toBe('a dash\n');
  });

  test.each([
    [{ path: 'old.txt', head: 'feature' }, 'has no old.txt at feature'],
    [{ path: 'w.bin', head: 'feature' }, 'binary'],
    [{ path: 'src/', head: 'feature' }, 'folder of: 模型 a.py'],
    [{ path: '.' }, 'model.py, notes.md'],
    [{ path: '../notes.md' }, 'outside the repository'],
    [{ path: 'deploy/.env.production' }, 'holds secrets'],
    [{ path: 'notes.md', page: 2 }, 'The last is page 1'],
  ])('refuses %j', async (args, why) => {
    await expect(git.call('read', args)).rejects.toThrow(why);
  });

  test('pages a long file, hides a secret that lies across two pages, and follows no link', async () => {
    const repository = newRepository();
    symlinkSync(join(ranker.path, 'notes.md'), join(repository.path, 'link'));
    const long = `${'line\n'.repeat(1598)}ghp_${'a1B2'.repeat(9)}\nend`;
    repository.commit('Add', { 'long.txt': long, 'wide.txt': Buffer.from('\ufeff周报', 'utf16le') });
    const session = await open(repository);
    expect((await session.call('read', { path: 'long.txt' })).text).toMatch(/line\n\[hidden\]$/);
    const second = await session.call('read', { path: 'long.txt', page: 2 });
    expect(second).toMatchObject({ text: '[hidden]\nend', firstLine: 1599, pages: 2 });
    expect((await session.call('read', { path: 'wide.txt' })).text).toBe('周报');
    await expect(session.call('read', { path: 'link' })).rejects.toThrow('is not followed');
  });
});
