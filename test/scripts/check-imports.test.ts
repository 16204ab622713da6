import { expect, test } from '@jest/globals';
import { cyclesIn, featureNamesIn, importProblem, importsOf } from '../../scripts/check-imports.js';

test.each([
  ['src/wiring/servers.ts', '../../servers/index.ts'],
  ['src/adapters/cli/start.ts', '../../main.ts'],
  ['src/adapters/slack/connection.ts', '@slack/bolt'],
  ['src/features/todos/workflows/add.ts', '../../../index.ts'],
  ['src/features/todos/workflows/add.ts', '../call.ts'],
  ['src/features/todos/call.ts', '../../../servers/todos/contract/tools.ts'],
  ['src/features/todos/call.ts', '../../lib/ids.ts'],
  ['src/core/tools/host.ts', '@modelcontextprotocol/sdk/client/index.js'],
  ['src/core/database/index.ts', '../../../migrations/index.ts'],
  ['servers/todos/index.ts', '../../src/lib/time/recurrence.ts'],
])('%s may import %s', (file, specifier) => {
  expect(importProblem(file, specifier)).toBeNull();
});

test.each([
  ['src/core/routing/router.ts', '../../features/todos/index.ts', 'src/core/ may not import src/features/todos'],
  ['src/core/routing/router.ts', '../../../servers/todos/contract/tools.ts', 'src/core/ may not import servers'],
  ['src/features/todos/index.ts', '../../core/errors.ts', 'may not import src/core'],
  ['src/features/todos/index.ts', '../../../servers/todos/index.ts', 'may not import servers/todos/index.ts'],
  ['src/features/todos/index.ts', '../drafts/call.ts', 'may not import src/features/drafts'],
  ['src/lib/ids.ts', '../core/errors.ts', 'src/lib/ may not import'],
  ['src/adapters/slack/events.ts', '../../main.ts', 'may not import src/main.ts'],
  ['src/core/tasks/card.ts', '@slack/types', 'only src/adapters/slack/'],
  ['src/core/tasks/card.ts', '@modelcontextprotocol/sdk/client/index.js', 'only src/core/tools/'],
  ['src/dev/sandbox/model.ts', '../../core/types/view.ts', 'src/dev/sandbox/ may not import'],
  ['servers/todos/index.ts', '../files/index.ts', 'servers/todos/ may not import servers/files'],
  ['src/utils/text.ts', 'zod', 'has no place'],
])('%s may not import %s', (file, specifier, reason) => {
  expect(importProblem(file, specifier)).toContain(reason);
});

test('a feature may import one that it declares', () => {
  expect(importProblem('src/features/documents/rule.ts', '../drafts/call.ts', ['drafts'])).toBeNull();
});

test('a cycle is found however long, and a diamond is none', () => {
  const graph = (edges) => new Map(Object.entries(edges));
  expect(cyclesIn(graph({ a: ['b', 'c'], b: ['d'], c: ['d'] }))).toEqual([]);
  expect(cyclesIn(graph({ a: ['b'], b: ['c'], c: ['d'], d: ['b'] }))).toEqual([['b', 'c', 'd', 'b']]);
});

test.each([
  ["name.startsWith('todo.')", true],
  ['/^(?:publish|yuque)\\.publish$/.test(name)', true],
  ["['drafts.read'].includes(name)", true],
  ["sql`decision->>'workflow' not in ('todo.home')`", true],
  ['const todo = 1', true],
  ["throw new Error('Ask someone to publish. Then try again.')", false],
  ['// todo.add', false],
])('%s names a feature: %s', (source, names) => {
  const found = featureNamesIn(source, { families: ['todo', 'drafts', 'publish', 'yuque'], words: ['todo'] });
  expect(found.length > 0).toBe(names);
});

test('type, dynamic and re-exporting imports count; comments and strings do not', () => {
  const source = `
    import type { A } from './a.ts';
    export * from './b.ts';
    export type { C } from './c.ts';
    type D = import('./d.ts').D;
    const load = async () => [await import('./e.ts'), createRequire(import.meta.url)('f')];
    // import './comment.ts';
    const text = "import './string.ts'";`;
  expect(importsOf(source, 'file.ts')).toEqual(['./a.ts', './b.ts', './c.ts', './d.ts', './e.ts', 'f']);
});
