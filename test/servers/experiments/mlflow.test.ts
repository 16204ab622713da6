import { afterAll, expect, test } from '@jest/globals';
import { startMlflow } from '../../support/mlflow.ts';
import { connect, curve, folderOf, JUST_NOW } from './support.ts';

const ads = { experiment: 'ads', status: 'FINISHED', at: JUST_NOW } as const;
const mlflow = await startMlflow([
  {
    ...ads,
    name: 'base',
    at: '2026-09-01T00:00:00Z',
    metrics: { AUC: [0.7, 0.72, 0.75, 0.74] },
    params: { dim: '32' },
  },
  {
    ...ads,
    name: 'wide',
    secondsPerStep: 120,
    metrics: { AUC: [0.71, 0.73, 0.7612, 0.73], 'system/gpu_0_memory_usage_megabytes': [900] },
    params: { dim: '64', total_params: '1200' },
    tags: { 'mlflow.source.git.commit': '0a1b2c3d4e' },
    log: 'starting\nWARNING slow disk\ndone\n',
  },
  { ...ads, name: 'hung', status: 'RUNNING', at: '2026-10-19T03:00:00Z', metrics: { AUC: [0.7, 0.72] } },
  { ...ads, name: 'crashed', status: 'FAILED', metrics: {} },
  { ...ads, name: 'gan', experiment: 'images', metrics: { loss: [1.5, Number.MAX_VALUE, 'NaN'] } },
]);
afterAll(mlflow.close);
const source = { type: 'mlflow', url: `${mlflow.url}/`, token: 'a-test-token' };

test("today's runs come with their whole histories, failed and stalled ones too", async () => {
  const call = await connect({ sources: [source], baseline: 'base' });
  const { findings, runs } = await call('report', {});
  expect(runs.map(({ name }) => name)).toEqual(['gan', 'crashed', 'hung', 'wide']);
  expect(findings.map(({ run, kind }) => `${run} ${kind}`)).toEqual([
    'gan not_finite',
    'crashed failed',
    'hung stalled',
    'wide slowdown',
  ]);
  expect(findings[0]).toMatchObject({ at: { value: 'Infinity', step: 2 } });
  expect([...mlflow.authorizations]).toEqual(['Bearer a-test-token']);
  expect((await call('report', { project: 'images' })).runs).toHaveLength(1);
});

test('a comparison has all that a review needs, and takes the best and not the last', async () => {
  const call = await connect({ sources: [source], baseline: 'base' });
  expect(await call('compare', { run: 'wide' })).toMatchObject({
    run: {
      metrics: [{ final: null, best: { value: '0.7612', step: 3 }, last: { value: '0.73', step: 4 } }],
      speed: { secondsPerStep: '120', durationSeconds: '3600' },
      resources: { 'system/gpu_0_memory_usage_megabytes': '900' },
      parameterCount: '1200',
      commit: '0a1b2c3d4e',
    },
    comparison: { metrics: [{ difference: '+0.0112' }], changedParams: [{ name: 'dim', run: '64', baseline: '32' }] },
  });
  expect((await call('log', { run: 'wide' })).notable).toEqual([{ line: 2, text: 'WARNING slow disk' }]);
  expect((await call('log', { run: 'base' })).source).toBeNull();
});

test('a server that is down is named, and the other sources are still reported', async () => {
  mlflow.down = true;
  const call = await connect({
    sources: [source, { type: 'files', path: folderOf({ 'a.csv': curve('AUC', [0.7]) }) }],
  });
  const { runs, problems } = await call('report', {});
  expect(runs.map(({ name }) => name)).toEqual(['a']);
  expect(problems).toEqual([{ source: mlflow.url, code: 'unreachable', detail: 'HTTP 503 Down for repair' }]);
});
