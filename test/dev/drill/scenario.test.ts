import { expect, test } from '@jest/globals';
import { chooseScenarios } from '../../../src/dev/drill/choose-scenarios.ts';
import { FAULTS } from '../../../src/dev/drill/faults.ts';
import { intoRounds, planPass } from '../../../src/dev/drill/plan.ts';
import type { Spot } from '../../../src/dev/drill/play.ts';
import { readScenario } from '../../../src/dev/drill/scenario.ts';
import { useFolder } from './support.ts';

const file = useFolder();
const read = (content: string | Buffer) => readScenario(file('mine.yaml', content), {});

test('a scenario reads the same however it was saved', () => {
  const yaml = 'script:\n  - say: 买牛奶\n  - wait: 2 hours\n  - until: 2026-11-01T09:00:00-05:00\n  - see: 牛奶\n';
  const { script } = read(yaml);
  expect(script).toMatchObject([
    { say: '买牛奶' },
    { wait: 7_200_000 },
    { until: Date.parse('2026-11-01T14:00:00Z') },
    { see: '牛奶', times: 1 },
  ]);
  const windows = `\uFEFF${yaml.replaceAll('\n', '\r\n')}`;
  for (const saved of [windows, Buffer.from(windows, 'utf16le')]) expect(read(saved).script).toEqual(script);
});

test('its config is found from its own folder', () => {
  const extension = file('tea.ts', '');
  file('settings.yaml', 'extensions: [./tea.ts]');
  for (const config of ['./settings.yaml', '{extensions: [./tea.ts]}']) {
    expect(read(`config: ${config}\nscript: [{see: tea}]`).config.extensions).toEqual([extension]);
  }
});

test.each([
  ['', 'script must be a list'],
  ['script: [{say: hello}]', 'script must have a "see"'],
  ['script: [{see: a}, {sai: hello}]', 'script, item 2 has no "sai". It takes the settings say, reply, click'],
  ['script: [{say: a, see: b}]', 'script, item 1 must have exactly one of'],
  ['script: [{see: "("}]', 'script, item 1, see must be a regular expression'],
  ['script: [{see: a}, {wait: soon}]', 'must be a span such as "25 minutes"'],
  ['script: [{see: a}, {until: 2026-11-01T01:30}]', 'must be a time with its offset'],
  ['script: [{see: a}]\nzone: Mars', 'zone must be a time zone'],
  ['script: [{see: a}]\nwrites: [{tool: a.b, approval: Approve}]', 'which the script never clicks'],
  ['script: [{see: a}]\nconfig: {extension: []}', 'there is no setting "extension"'],
  ['script: [', 'as YAML or JSON'],
  [`# ${'x'.repeat(1_000_000)}`, 'over the limit of 1 MB'],
])('mistake %#: is refused with its place and cause', (content, reason) => {
  expect(() => read(content)).toThrow(reason);
});

test('a seed fixes the plan, which holds each fault at each point where it applies', async () => {
  const spots = Array.from({ length: 30 }, (_, at): Spot => ({ kind: 'step', side: 'after', label: `after ${at}` }));
  const rehearsed = (await chooseScenarios([], undefined, () => {})).map((scenario) => ({ scenario, spots }));
  const plan = (seed: number) => planPass(rehearsed, FAULTS, seed, 0);
  const names = (seed: number) =>
    plan(seed).map(({ scenario, aim }) => `${aim.fault.name} ${scenario.name} ${aim.spot.label}`);

  expect(names(1)).toEqual(names(1));
  expect(names(2)).not.toEqual(names(1));
  expect(names(2).sort()).toEqual(names(1).sort());
  // Three faults apply after any step, and the night spares the scenario that names its own times.
  expect(new Set(names(1)).size).toBe(3 * 11 * 30 + 10 * 30);
  const rounds = intoRounds(plan(1));
  expect(rounds.flat()).toHaveLength(plan(1).length);
  for (const round of rounds) expect(new Set(round.map(({ aim }) => aim.fault)).size).toBe(1);
});
