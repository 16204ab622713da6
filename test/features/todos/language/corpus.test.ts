import { expect, test } from '@jest/globals';
import { loadCorpus } from '../../../../src/dev/evals/index.ts';
import { accuracyFigures } from '../../../../src/dev/evals/language.ts';

const folder = process.env.ERRAND_CORPUS;

if (!folder) process.stderr.write('The language corpus test was skipped: ERRAND_CORPUS is not set.\n');

(folder ? test : test.skip)('the rules meet their targets on the public corpus', async () => {
  const figures = await accuracyFigures(await loadCorpus(folder));
  expect(figures.filter(({ met }) => !met)).toEqual([]);
});
