import { resolve } from 'node:path';
import { expect, test } from '@jest/globals';
import { builtInCatalogue } from '../../../servers/index.ts';
import { refuseStrayRules } from '../../../src/core/tools/rule-check.ts';
import { strayRules } from '../../../src/core/tools/stray-rules.ts';
import { checkConfig } from '../../../src/wiring/config.ts';

const env = { description: 'Where' };
const shell = {
  folder: '.',
  commands: { deploy: { run: ['true', '{env}'], arguments: { env } }, rollback: { run: ['true'] } },
};
const guard = { secondPerson: true };

function check(settings: object, outside: string[] = []) {
  const config = checkConfig({ shell, ...settings }, resolve('errand.yaml'));
  return () => refuseStrayRules(config, builtInCatalogue(config), outside);
}

test.each([
  [{ tools: { 'shell.rolback': guard } }, /"shell\.rolback" names no tool of shell.*shell\.rollback/],
  [{ tools: { 'shel.rollback': guard } }, /names no server/],
  [{ tools: { rollback: guard } }, /names no server/],
  [{ tools: { shell: guard } }, /names no tool of shell/],
  [{ tools: { 'shell.Rollback': guard } }, /names no tool/],
  [{ tools: { 'shell.rol_*': guard } }, /names no tool/],
  [{ tools: { '*.rolback': guard } }, /names no tool/],
  [{ tools: { 'shell.{deploy,rolback}': guard } }, /names no tool/],
  [{ tools: { 'todos.delet': guard } }, /names no tool of todos/],
  [{ tools: { 'shell.deploy': { lock: 'deploy:{environment}' } } }, /lock uses \{environment\}/],
  [{ access: { roles: { member: { tools: ['!shell.rolback'] } } } }, /access\.roles\.member\.tools "!shell\.rolback"/],
  [{ access: { channels: { other: { tools: ['!shel'] } } } }, /access\.channels\.other.*names no server/],
])('%j is refused', (settings, says) => {
  expect(check(settings)).toThrow(says);
});

test.each([
  {
    tools: {
      'shell.rollback': guard,
      'shell.*': { lock: 'deploy:{env}' },
      '*': { expiryMinutes: 5 },
      '*.roll*': guard,
    },
  },
  { tools: { 'files.overwrite': guard, 'publish.publish': guard, 'web.*': guard } },
  { tools: { 'wiki.anything': guard, '*.purge': guard } },
  { access: { roles: { member: { tools: ['*', '!SHELL.Deploy', '!git', 'wiki'] } } } },
  { shell: undefined, access: { roles: { member: { tools: ['!shell'] } } } },
])('%j is taken', (settings) => {
  expect(check(settings, ['wiki'])).not.toThrow();
});

test.each([
  ['delete_all', true, 0],
  ['delete_itme', true, 1],
  ['delete_all', false, 1],
])('leaving out %s, where each person signs in is %s, is %i slips', (tool, perPerson, slips) => {
  const wiki = { url: 'http://127.0.0.1/mcp', oauth: { perPerson }, excludeTools: [tool] };
  const config = checkConfig({ mcpServers: { wiki } }, resolve('errand.yaml'));
  expect(strayRules(config, new Map([['wiki', [{ name: 'wiki.delete_item', parameters: null }]]]))).toHaveLength(slips);
});
