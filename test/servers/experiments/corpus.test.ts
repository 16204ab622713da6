import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { connect } from './support.ts';

const corpus = process.env.ERRAND_CORPUS;
const open = (folder: string) =>
  connect({ sources: [{ type: 'files', path: join(corpus ?? '', 'experiments', folder) }], baseline: 'DeepFM' });

(corpus ? describe : describe.skip)('public results (skipped unless ERRAND_CORPUS is set)', () => {
  test('every file is read', async () => {
    expect(await (await open(''))('runs', {})).toMatchObject({ total: 58, problems: [] });
  });

  test('the logs give the figures that the leaderboard has', async () => {
    const call = await open('bars');
    const log = await call('compare', { run: 'DIN' });
    const row = await call('compare', { run: 'files1:leaderboard_kuaivideo_x1.csv#DIN' });
    const differences = ({ comparison }: typeof log) =>
      comparison?.metrics
        .slice(0, 3)
        .map(({ difference }) => difference)
        .sort();
    expect([log.run.source, log.baseline?.source]).toEqual(['DIN_kuaivideo_x1.log', 'DeepFM_kuaivideo_x1.log']);
    expect(differences(log)).toEqual(['+0.003066', '+0.004385', '-0.007892']);
    expect(differences(row)).toEqual(differences(log));
    expect(log.run.metrics.find(({ name }) => name === 'gAUC')).toMatchObject({
      best: { step: 9 },
      last: { step: 11 },
    });
    expect(log.findings.map(({ kind }) => kind)).toEqual(['slowdown']);
  });

  test.each([
    ['lightning', ['metrics_diverged not_finite']],
    ['hf-trainer', ['trainer_state overfitting']],
    [
      'wandb',
      [
        expect.stringMatching(/^gpt2_char_to_token.* diverged/),
        expect.stringMatching(/^gpt2_char_to_token.* diverged/),
      ],
    ],
  ])('the findings in %s', async (folder, expected) => {
    const { findings } = await (await open(folder))('report', {});
    expect(findings.map(({ run, kind }) => `${run} ${kind}`)).toEqual(expected);
  });
});
