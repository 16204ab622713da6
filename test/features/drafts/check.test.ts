import { describe, expect, test } from '@jest/globals';
import type { Evidence } from '../../../servers/drafts/contract/draft.ts';
import { checkText, mayPublish } from '../../../src/features/drafts/check/index.ts';

const evidence: Evidence = {
  sources: [{ title: 'din.csv' }, { title: 'The design', url: 'https://wiki.example/design' }],
  metrics: [
    { name: 'gAUC', run: 'DIN', value: 0.667388 },
    { name: 'gAUC', run: 'DeepFM', value: 0.660112 },
    { name: 'eval/loss', run: 'DIN', value: 0.4312 },
    { name: 'step time', run: 'DIN', value: 0.125, aliases: ['单步耗时'] },
    { name: 'step time', run: 'DeepFM', value: 0.05 },
    { name: 'parameters', run: 'DIN', value: 1_234_567 },
    { name: 'duration', run: 'DIN', value: 8411 },
    { name: 'failed runs', value: 2 },
  ],
  quoted: ['step 900: loss 7.25 (see https://ci.example/9)', 'dropout: 0.35'],
};

/** What each problem is about. */
async function found(
  markdown: string,
  { typedNumbers = [] as string[], requiredSections = [] as string[], metrics = evidence.metrics } = {},
): Promise<string[]> {
  const shown = {
    version: 1,
    title: '',
    author: '',
    cause: 'generated' as const,
    markdown,
    evidence: { ...evidence, metrics },
    typedNumbers,
  };
  return (await checkText({ shown, requiredSections, confirmations: [] })).map((problem) =>
    'figure' in problem ? problem.figure : 'citation' in problem ? problem.citation : problem.kind,
  );
}

const table = (din: string, deepFm: string): string =>
  `| Run | gAUC |\n|---|---|\n| DIN | ${din} |\n| DeepFM | ${deepFm} |`;

describe('figures', () => {
  test.each([
    'gAUC is 0.667388, or 0.667, or **0.67**, or 66.74%.',
    'gAUC rose by 0.0073 (+1.1%, 0.73 pp) over the baseline.',
    'gAUC 为0.6674，比基线高 0.007。',
    'The loss ended at 0.43.',
    'Step time is 125 ms, 2.5× the baseline, or 150% more.',
    'It has 1.2M parameters (1,234,567, or 123万).',
    'To lift gAUC, try 3 more seeds by 2026-11-02 at 10:30 with v2.1, ResNet-50 and commit 4e12f9a.',
    '## 2.1 gAUC',
    'gAUC held with dropout 0.35.',
    'The log says: step 900: loss 7.25 (see https://ci.example/9)',
    'Failed runs: 2',
    'DIN trained for 2.3 hours (140.2 min), and we met for 30 minutes.',
    table('0.6674', '0.6601'),
    '| Metric | DIN | DeepFM | Change |\n|-|-|-|-|\n| gAUC | 0.667 | 0.660 | +0.007 |',
  ])('pass: %s', async (text) => expect(await found(text)).toEqual([]));

  test.each([
    ['gAUC is 0.6675.', '0.6675'],
    ['gAUC达到０.７６。', '0.76'],
    ['gAUC is 0.4312.', '0.4312'],
    ['gAUC is -0.6674.', '0.6674'],
    ['gAUC rose by 5%.', '5%'],
    ['gAUC: `0.99`', '0.99'],
    ['gAUC-0.99', '0.99'],
    ['DeepFM reached a gAUC of 0.6674.', '0.6674'],
    ['Accuracy was 0.95.', '0.95'],
    ['The loss was 7.25.', '7.25'],
    ['单步耗时 90 ms', '90 ms'],
    ['There were 5 failed runs.', '5'],
    ['Revenue grew 12%.', '12%'],
    ['It served 3,000 people.', '3,000'],
    ['It took 0.9ms.', '0.9ms'],
    ['DIN trained for 3.3 hours.', '3.3 hours'],
    ['It needs 13.7GB.', '13.7'],
    [table('0.6601', '0.6601'), '0.6601'],
  ])('refused: %s', async (text, figure) => expect(await found(text)).toEqual([figure]));

  test.each([
    'DIN reached a gAUC of A, and DeepFM B.',
    'gAUC: DIN (A) vs DeepFM (B)',
    'gAUC is A for DIN and B for DeepFM.',
    'gAUC went from B (DeepFM) to A (DIN).',
    'DIN and DeepFM reached a gAUC of A and B respectively.',
    'DIN 的 gAUC 为 A，DeepFM 为 B。',
    'DIN 和 DeepFM 的 gAUC 分别为 A 和 B。',
  ])('two runs cannot swap values: %s', async (text) => {
    const filled = (din: string, deepFm: string) => text.replace(/\bA\b/, din).replace(/\bB\b/, deepFm);
    expect(await found(filled('0.6674', '0.6601'))).toEqual([]);
    expect((await found(filled('0.6601', '0.6674'))).sort()).toEqual(['0.6601', '0.6674']);
  });

  test('nor can two metrics, while a figure may stand beside the run that it is set against', async () => {
    expect(await found('gAUC is 0.4312 and the loss 0.6674.')).toEqual(['0.4312', '0.6674']);
    for (const text of [
      'gAUC and loss are 0.6674 and 0.4312.',
      'DIN beat DeepFM on gAUC, 0.6674 to 0.6601.',
      'Compared with DeepFM, gAUC is 0.6674 for DIN, up from 0.6601.',
      'Against DeepFM we reached a gAUC of 0.6674, so DIN rose from 0.6601.',
    ]) {
      expect(await found(text)).toEqual([]);
    }
  });

  test.each([
    ['DIN’s gAUC is 0.0073 WAY than DeepFM’s.', 'higher', 'lower', '0.0073'],
    ['With DIN, gAUC WAY by 1.1%.', 'rose', 'fell', '1.1%'],
    ['gAUC is 0.0073 WAY than DeepFM’s.', 'higher', 'lower', '0.0073'],
    ['Compared with DIN, DeepFM’s gAUC WAY by 0.0073.', 'dropped', 'improved', '0.0073'],
    ['DIN WAY DeepFM by 0.0073.', 'beat', 'trailed', '0.0073'],
    ['DeepFM has a gAUC of 0.6601, while DIN is 0.0073 WAY.', 'better', 'worse', '0.0073'],
    ['DIN’s step time is 75 ms WAY than DeepFM’s.', 'slower', 'faster', '75 ms'],
    ['DIN 的 gAUC 比 DeepFM WAY 0.0073。', '高', '低', '0.0073'],
    ['与 DeepFM 相比，DIN 的 gAUC WAY了 1.1%。', '提升', '下降', '1.1%'],
  ])('a true difference must go the right way: %s', async (text, right, wrong, figure) => {
    expect(await found(text.replace('WAY', right))).toEqual([]);
    expect(await found(text.replace('WAY', wrong))).toEqual([figure]);
  });

  test('a run is known by its model', async () => {
    const metrics = evidence.metrics.map((metric) => ({ ...metric, run: `${metric.run}_kuaivideo_x1` }));
    expect(await found('DeepFM reached a gAUC of 0.6674. DIN reached a gAUC of 0.667.', { metrics })).toEqual([
      '0.6674',
    ]);
  });

  test("a person's own number passes unless it is a metric's", async () => {
    const typedNumbers = ['12', '0.9', '0.001'];
    expect(await found('Revenue grew 12%. Lift gAUC with learning rate 0.001.', { typedNumbers })).toEqual([]);
    expect(await found('gAUC is 0.9. DIN reached 0.9.', { typedNumbers })).toEqual(['0.9']);
    expect(await found('DIN reached 0.9.', { typedNumbers })).toEqual(['0.9']);
  });
});

test('a citation must be of a source that was read', async () => {
  const read = 'See [1], [1, 2], [the design](https://wiki.example/design#goals), `https://x.example` and `a[7]`.';
  expect(await found(`${read}\n\n## Sources\n\n1. din.csv\n2. https://wiki.example/design`)).toEqual([]);
  expect(await found('见[3]，以及 https://made.example/up。')).toEqual(['[3]', 'https://made.example/up']);
  expect(await found('As shown[3].\n\n## References\n\n- A famous paper')).toEqual(['[3]', 'A famous paper']);
});

test('a required section must be there, with text in it', async () => {
  const requiredSections = ['Risks'];
  expect(await found('# T\n\n### 2. **RISKS** and limits\n\nFew.', { requiredSections })).toEqual([]);
  for (const text of ['# Risks\n\nFew.', '# T\n\n## Risks\n\n## Next\n\nx', '```\n## Risks\nFew.\n```']) {
    expect(await found(text, { requiredSections })).toEqual(['section']);
  }
});

test('the author and admins may publish, unless the config lists who may', () => {
  const may = (publishers?: string[]) =>
    ['UAUTHOR', 'UADMIN', 'UOTHER'].map((id) =>
      mayPublish(
        { id, rights: { role: id === 'UADMIN' ? 'admin' : 'member' } },
        { author: 'UAUTHOR' },
        { publish: { publishers } },
      ),
    );
  expect(may()).toEqual([true, true, false]);
  expect(may(['UOTHER'])).toEqual([false, false, true]);
});
