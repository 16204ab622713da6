import { expect, test } from '@jest/globals';
import { evaluateWorkplace } from '../../src/dev/evals/workplace.ts';

test('the model-labelled workplace messages lead to no wrong write', async () => {
  const { met, faults } = await evaluateWorkplace('test/fixtures/workplace.jsonl');
  expect(faults.filter(({ verdict }) => verdict === 'wrong write')).toEqual([]);
  expect(met).toBe(true);
}, 900_000);
