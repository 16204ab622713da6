import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { checkServers } from '../../../src/adapters/cli/checkup/servers.ts';
import { readSettings } from '../../../src/wiring/config.ts';
import { startBot, until } from '../../support/bot.ts';
import { ADMIN, addTeam, CY, createScripts } from './support.ts';

const scripts = createScripts();
const [config, folder] = [join(scripts.folder, 'errand.yaml'), join(scripts.folder, 'runbooks')];
const file = join(folder, 'fix.yaml');
mkdirSync(folder);
afterAll(() => scripts.remove());

const writeConfig = (runbooks = './runbooks') =>
  writeFileSync(config, `admins: [${ADMIN}]\nshell: ${JSON.stringify(scripts.shell)}\nrunbooks: ${runbooks}\n`);
const fix = (tool: string, more = '') =>
  `say: fix {node}\nsteps:\n  - name: One\n    tool: ${tool}\n    args: { node: "{node}" }\n${more}`;
const start = () => {
  const { shell, runbooks, admins, configFile } = readSettings({ ERRAND_CONFIG: config });
  return startBot({ env: { ERRAND_CONFIG: config }, settings: { shell, runbooks, admins, configFile } });
};

test.each([
  [fix('shell.drain', '    retyr: 3\n'), 6, 'step 1, retyr is no setting'],
  [fix('"shell.{node}"'), 4, 'A placeholder cannot choose it'],
  [fix('shell.drain').replace('"{node}" }', '{node} }'), 5, 'needs quotes'],
  [fix('shell.drain').replace('"{node}" }', '"{nod}" }'), 3, 'uses nod, which is neither a parameter'],
  [fix('shell.drain', '  - { tool: shell.ship, args: { node: "{steps.two.stdout}" } }\n'), 6, 'uses steps.two.stdout'],
  [fix('shell.drain', '  - wait: soon\n'), 6, 'step 2, wait must be a time'],
  [fix('shell.drain', '  - name: Nothing\n'), 6, 'must have one of tool, wait, ask, approve and stop'],
  [fix('shell.drain', 'approvals:\n'), 6, 'approvals has no value'],
  [fix('shell.drain', 'approvals:\n  - { when: { evn: prod } }\n'), 7, 'uses evn'],
  [fix('shell.drain', 'approvals:\n  - { by: [U01], count: 2 }\n'), 7, 'needs more people than it names'],
])('a slip is named with its file and line: %#', (text, line, cause) => {
  writeConfig();
  writeFileSync(file, text);
  expect(() => readSettings({ ERRAND_CONFIG: config })).toThrow(
    new RegExp(`fix\\.yaml:${line}: in the runbook fix, .*${cause}`),
  );
});

test('so is one in the config itself, and a file that is no YAML', () => {
  writeConfig('\n  fix:\n    steps:\n      - tool: drain');
  expect(() => readSettings({ ERRAND_CONFIG: config })).toThrow(
    /errand\.yaml:6: in the runbook fix, step 1, tool must name one tool/,
  );
  writeConfig();
  writeFileSync(file, 'say: a\n\tsteps: []');
  expect(() => readSettings({ ERRAND_CONFIG: config })).toThrow(/fix\.yaml: cannot be read as YAML: .*line 2/);
});

test('a file as Windows saves it reads the same', () => {
  writeConfig();
  writeFileSync(file, Buffer.from(`\ufeff${fix('shell.drain').replaceAll('\n', '\r\n')}`, 'utf16le'));
  expect(readSettings({ ERRAND_CONFIG: config }).runbooks.all).toMatchObject([{ name: 'fix', title: 'Fix {node}' }]);
});

test('a runbook that does not fit its tools stops the start, with every fault', async () => {
  writeConfig();
  const steps = [
    '{ tool: shell.ship, args: { nod: a } }',
    '{ tool: shell.ship, args: { node: "No Good" } }',
    '{ tool: shell.ship, args: { node: "{env}" }, when: { env: prd } }',
  ];
  writeFileSync(
    file,
    fix('shell.drian', `${steps.map((step) => `  - ${step}\n`).join('')}params: { env: [prod, staging] }\n`),
  );
  const error = await start().catch(({ message }) => message);
  expect(error).toMatch(/fix\.yaml:4: .*shell\.drian, and there is no such tool/);
  expect(error).toMatch(/fix\.yaml:6: .*nod is no argument of shell\.ship, which takes node/);
  expect(error).toMatch(/fix\.yaml:6: .*lacks node/);
  expect(error).toMatch(/fix\.yaml:7: .*"No Good", which shell\.ship refuses/);
  expect(error).toMatch(/fix\.yaml:8: .*asks for "prd", but env is one of prod, staging/);
});

test('edits are followed, a bad one is refused, and a run keeps what was approved', async () => {
  writeConfig();
  writeFileSync(file, fix('shell.drain'));
  const bot = await start();
  const reloads = () => bot.logs.filter((line) => line.includes('was reloaded')).length;
  const edit = async (change: () => void) => {
    const before = reloads();
    change();
    await until(() => reloads() > before, 'a reload');
  };
  try {
    addTeam(bot.slack);
    const cy = bot.person(CY);
    const asked = await cy.says('fix a');
    await edit(() => writeFileSync(file, fix('shell.reboot')));
    await cy.clicks(asked, 'Approve');
    await cy.clicks(await cy.says('fix b'), 'Approve');
    expect(scripts.calls()).toEqual(['drain a', 'reboot b']);

    writeFileSync(join(folder, 'new.yml'), fix('shell.nope').replace('fix', 'mend'));
    await until(
      () =>
        bot
          .person(ADMIN)
          .sees()
          .some(({ shows }) => shows.includes('new.yml:4')),
      'the admin to be told',
    );
    expect((await cy.says('fix c')).shows).toContain('shell.reboot');
    await edit(() => writeFileSync(join(folder, 'new.yml'), fix('shell.ship').replace('fix', 'mend')));
    await edit(() => rmSync(file));
    expect((await cy.runs('/errand runbooks')).shows).toMatch(/^Runbooks\nnew: Mend \{node\}[\s\S]*1 step[\s\S]*$/);
  } finally {
    await bot.close();
  }
});

test('the doctor finds what would stop the start', async () => {
  writeConfig();
  const findings = async () => (await checkServers(readSettings({ ERRAND_CONFIG: config }))).at(-1);
  writeFileSync(file, fix('shell.drian'));
  expect(await findings()).toMatchObject({ status: 'fail', detail: expect.stringContaining('fix.yaml:4') });
  writeFileSync(file, fix('shell.drain'));
  expect(await findings()).toMatchObject({ status: 'ok', check: 'Runbooks' });
});
