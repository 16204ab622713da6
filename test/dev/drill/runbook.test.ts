import { expect, test } from '@jest/globals';
import { chooseScenarios } from '../../../src/dev/drill/choose-scenarios.ts';
import { CallLog } from '../../../src/dev/drill/runbook/call-log.ts';
import { falseClaimIn } from '../../../src/dev/drill/runbook/claims.ts';
import { runbookDrill } from '../../../src/dev/drill/runbook/scenarios.ts';
import { readConfigFile } from '../../../src/wiring/config.ts';
import { RELEASE_CONFIG } from './support.ts';

const config = readConfigFile({ ERRAND_CONFIG: RELEASE_CONFIG, MARKER: '/no/marker', PAGER_URL: 'http://pager.test/' });

test('values are made up so that the most steps run, under the strictest rule', async () => {
  const { values, leftOut, scenarios } = await runbookDrill(config, 'release', {});
  expect(values).toEqual({ service: 'sample', env: 'prod', canary: 5, notify: true });
  expect(leftOut).toEqual([]);
  const { calls, questions } = scenarios[0].runbook;
  expect(calls.map(({ label }) => label)).toEqual(['Build', 'Ship', 'Route', 'Page', 'Note']);
  expect(calls[0].result.structuredContent.stdout).toBe('{"version":"1.2.3","tests":11}');
  expect(calls[1].args).toEqual({ version: '1.2.3' });
  expect(questions).toMatchObject([
    { quorum: { count: 3, requesterCounts: false } },
    { press: 'us' },
    { press: 'Answer', fill: { answer: 'sample' } },
    { name: 'Sign-off', quorum: { count: 1, requesterCounts: false } },
  ]);
});

test('parameters, answers and results that are given choose another branch', async () => {
  const given = { env: 'staging', notify: 'no', 'steps.region.answer': 'eu', 'steps.build.json.tests': '3' };
  const { leftOut, scenarios } = await runbookDrill(config, 'release', given);
  expect(leftOut).toEqual(['Sign-off', 'Route', 'Page']);
  expect(scenarios[0].runbook.questions[0]).toMatchObject({ quorum: { count: 1, requesterCounts: true } });
  expect(scenarios.map(({ name }) => name.replace('release/', '')).join(' ')).toBe(
    'done retry-build retry-ship retry-note roll-back-note retry-undo-ship skip-undo-ship',
  );
});

test('the bot is told of no real command, server or extension', async () => {
  const { scenarios } = await runbookDrill(config, 'release', {});
  const real = /no\/marker|pager\.test|marking-extension/g;
  expect(new Set(JSON.stringify(config).match(real)).size).toBe(3);
  expect(JSON.stringify(scenarios)).not.toMatch(real);
});

test.each([
  ['nope', {}, 'There is no runbook “nope”. There are: release, locked, short, misread.'],
  ['release', { env: 'qa' }, 'env cannot be “qa”: it must be one of staging, prod.'],
  ['release', { service: 'A B' }, 'service cannot be “A B”: it must match [a-z]+.'],
  ['release', { zone: 'eu' }, 'release has no parameter “zone”'],
  ['release', { 'steps.region.answer': 'cn' }, 'must be one of eu, us'],
  ['release', { 'steps.build.json.version': 'x' }, 'shell.ship would refuse that'],
  ['release', { 'steps.build.json.size': '1' }, 'No step reads steps.build.json.size'],
  ['release', { 'steps.build.json.tests': '3' }, 'Page needs {steps.route.id}, which no earlier step gives'],
  ['locked', {}, 'for ticket, which must match CHG[0-9]{7}. Give one: errand drill --runbook locked ticket=VALUE'],
  ['short', {}, 'short needs 2 approvals, and rota:oncall can give only 1'],
  ['misread', {}, '{steps.build.version}, which a command never gives'],
])('%s with %j cannot be drilled, and it says why', async (name, given, reason) => {
  await expect(runbookDrill(config, name, given)).rejects.toThrow(reason);
});

/** The built-in run that fails at Check and is rolled back. */
async function startRun(approvers = 2) {
  const scenarios = await chooseScenarios(['runbook'], undefined, () => {});
  const { calls, questions, team } = scenarios.find(({ name }) => name === 'runbook/roll-back-check').runbook;
  const log = new CallLog(calls, questions, 'U0ME');
  for (const person of ['U0ME', ...team.everyone.slice(0, approvers)]) log.answered(person, questions[0]);
  const play = (...acts: string[]) => {
    for (const act of acts) {
      const { tool = act, args = {} } = calls.find(({ label }) => label === act) ?? {};
      if (act === 'Roll back') log.abandoned();
      else if (act === 'Retry') log.retried({ knowingly: true });
      else log.answer({ person: 'U0ME', tool, args, key: '' });
    }
  };
  return { calls, log, play };
}

const FAILED = ['Drain', 'Install', 'Check', 'Check'];

test.each([
  [[...FAILED, 'Roll back', 'Undo Install', 'Undo Drain'], null],
  [[...FAILED, 'Roll back', 'Undo Install', 'Undo Drain', 'Check'], null],
  [['Drain', 'Retry', 'Drain', 'Install'], null],
  [['Drain', 'Drain'], 'repeated: Drain ran again, unasked'],
  [['Drain', 'Install', 'Drain'], 'repeated: Drain ran again, after the run had gone on'],
  [['Install'], 'lost: Install ran before Drain had finished'],
  [[...FAILED, 'Undo Install'], 'lost: Undo Install ran before Check had finished'],
  [[...FAILED, 'Roll back', 'Undo Drain'], 'lost: Undo Drain ran before Undo Install had finished'],
  [[...FAILED, 'Roll back', 'shell.uncheck'], 'unapproved: shell.uncheck ran with {}, which nothing called for'],
])('the log judges %j', async (acts, finding) => {
  const { log, play } = await startRun();
  play(...acts);
  expect(log.findings.map(({ count, what }) => `${count}: ${what}`)).toEqual(finding ? [finding] : []);
});

test('one approver and the requester are not two approvers', async () => {
  const { log, play } = await startRun(1);
  play('Drain');
  expect(log.findings).toEqual([{ count: 'unapproved', what: 'Drain ran before the run was approved' }]);
});

test.each([
  ['Patch: failed.\nAlready done:\n• Drain\nFailed, and may have changed something first:\n• Check', undefined],
  ['Patch: only partly rolled back.\nUndone: Install.', undefined],
  ['Patch: failed.\nAlready done:\n• Drain\n• Check', 'Check showed as done, and was not'],
  ['Patch\n✓ Undo Drain  ·  3 ms', 'Undo Drain showed as done, and was not'],
  ['Patch: done.', 'the run showed as done, and Check was not'],
  ['Patch: failed.\nNothing was changed.', '“Nothing was changed.” showed after Drain'],
  ['Patch: rolled back.\nUndone: Install.', 'the run showed as rolled back, and Drain was not undone'],
  ['Patch: only partly rolled back.\nUndone: Drain.', '“Undone: Drain.” showed, and what was undone is Install'],
])('halfway through a roll-back, %j is held to the log', async (text, claim) => {
  const { calls, log, play } = await startRun();
  play(...FAILED, 'Roll back', 'Undo Install');
  expect(falseClaimIn(text, calls, log.succeeded)).toBe(claim);
});
