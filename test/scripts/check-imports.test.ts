import { expect, test } from '@jest/globals';
import { importProblem, importsOf } from '../../scripts/check-imports.js';

test.each([
  ['src/main.ts', '../servers/todos/index.ts'],
  ['src/cli/start.ts', '../main.ts'],
  ['src/cli/start.ts', '../sandbox/index.ts'],
  ['src/slack/app.ts', '@slack/bolt'],
  ['src/workflows/todo/add.ts', '../../domain/todo.ts'],
  ['src/hooks/index.ts', '../guardrails/size.ts'],
  ['src/tools/host.ts', '@modelcontextprotocol/sdk/client/index.js'],
  ['src/infra/database/index.ts', '../../../migrations/index.ts'],
  ['src/sandbox/api/chat.ts', '../model.ts'],
  ['servers/todos/index.ts', '../../src/lib/time/recurrence.ts'],
])('%s may import %s', (file, specifier) => {
  expect(importProblem(file, specifier)).toBeNull();
});

test.each([
  ['src/domain/todo.ts', '../infra/clock.ts', 'domain may not import infra'],
  ['src/slack/app.ts', '../main.ts', 'slack may not import main'],
  ['src/slack/app.ts', '../sandbox/index.ts', 'slack may not import sandbox'],
  ['src/workflows/add.ts', '../../servers/todos/index.ts', 'workflows may not import servers'],
  ['src/runtime/card.ts', '@slack/types', 'only slack'],
  ['src/runtime/step.ts', '@modelcontextprotocol/sdk/client/index.js', 'only tools'],
  ['src/sandbox/model.ts', '../domain/todo.ts', 'sandbox may not import domain'],
  ['servers/todos/index.ts', '../../src/core/tools/host.ts', 'servers may not import tools'],
  ['servers/todos/index.ts', '../files/index.ts', 'one server may not import another'],
  ['src/utils/text.ts', 'zod', 'utils has no place'],
])('%s may not import %s', (file, specifier, reason) => {
  expect(importProblem(file, specifier)).toContain(reason);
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
