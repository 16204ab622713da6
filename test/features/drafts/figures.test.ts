import { describe, expect, test } from '@jest/globals';
import type { Evidence, Metric } from '../../../servers/drafts/contract/draft.ts';
import { checkText } from '../../../src/features/drafts/check/index.ts';
import { describeProblems } from '../../../src/features/drafts/check/wording.ts';
import { messages } from '../../../src/features/drafts/wording.ts';

const [DIN, DEEP_FM] = ['DIN_video_x1', 'DeepFM_video_x1'];
const both = (name: string, din: number, deepFm: number, aliases?: string[]): Metric[] => [
  { name, run: DIN, baseline: DEEP_FM, value: din, aliases },
  { name, run: DEEP_FM, baseline: null, value: deepFm, aliases },
];

const WRITTEN = `# Review

## Summary

- ${DIN} [1]: Better than ${DEEP_FM}: AUC 0.812340 (final) vs 0.801200 (final), +0.011140 (+1.39%).
- ${DIN}: slower than ${DEEP_FM}. seconds per epoch 800 (median) vs 400 (median), +400 (+100.00%).

### ${DIN}

| Metric | Value | Baseline | Change |
| --- | --- | --- | --- |
| AUC | 0.812340 (final) | 0.801200 (final) | +0.011140 (+1.39%) better |
| gAUC | 0.667388 (epoch 9) | 0.660112 (epoch 12) | +0.007276 (+1.10%) better |

| Setting | Value |
| --- | --- |
| layers | Linear(64, 64), 90 |

From the log of ${DIN}:

\`\`\`
21:26:30,291 P82559 INFO Test samples: 2730291
\`\`\`
`;

const evidence: Evidence = {
  sources: [{ title: 'din.log' }, { title: 'plan.md' }],
  metrics: [
    ...both('AUC', 0.81234, 0.8012),
    ...both('gAUC', 0.667388, 0.660112),
    { name: 'AUC', run: DIN, baseline: DEEP_FM, value: 0.8051 },
    ...both('logloss', 0.4312, 0.44),
    ...both('train_loss', 0.3947, 0.3958),
    ...both('seconds per epoch', 800, 400, ['step time', '单步耗时']),
    ...both('duration', 8411, 5866),
    ...both('parameters', 1_234_567, 1_500_000),
    ...both('net_dropout', 0.1, 0.2),
    { name: 'failed runs', value: 2 },
  ],
  quoted: [
    WRITTEN,
    'Streaming cut the wait by 35%, and the cost rose 12.4%. We have 8 GPUs for 30 days.\nDCN reached an AUC of 0.79.',
    '上线后延迟下降了 20%，共有 300 名用户参加。\n\n| Plan | Price |\n|-|-|\n| Basic | 15 |\n| Team | 45 |',
  ],
};

function problemsOf(markdown: string, given: Partial<Evidence> = {}) {
  return checkText({
    shown: { markdown, evidence: { ...evidence, ...given } },
    requiredSections: [],
    confirmations: [],
  });
}

async function named(markdown: string, given?: Partial<Evidence>): Promise<string[]> {
  return (await problemsOf(markdown, given)).flatMap((problem) => (problem.kind === 'figure' ? problem.figure : []));
}

/** In each text, the figures in «» must be named, and no other. */
function cases(title: string, texts: string[], given?: Partial<Evidence>): void {
  describe(title, () => {
    test.each(texts)('%s', async (text) => {
      const marked = [...text.matchAll(/«(.*?)»/g)].map(([, figure]) => figure?.normalize('NFKC'));
      expect(await named(text.replace(/[«»]/g, ''), given)).toEqual(marked);
    });
  });
}

cases('a value is traced to the run and the metric of its sentence', [
  'AUC is 0.81234, or 0.812, or **0.81**, or 81.23%.',
  'DIN reached an AUC of 0.8123 and a gAUC of 0.6674.',
  "DIN's AUC on the held-out split is 0.8123, against DeepFM's 0.8012.",
  "DIN's AUC is 0.8123 (DeepFM: 0.8012).",
  'DIN beat DeepFM with an AUC of 0.8123.',
  'DIN beat DeepFM on gAUC, 0.6674 to 0.6601.',
  'DIN scored 0.8123 AUC, and its last AUC was 0.8051.',
  'Compared with DeepFM, gAUC is 0.6674 for DIN, up from 0.6601.',
  'DeepFM is the baseline. Its AUC is 0.8012.',
  "The baseline's AUC is 0.8012.",
  'DeepFM reached an AUC of\n0.8012.',
  'AUC and gAUC are 0.8123 and 0.6674.',
  'The training loss fell to 0.39.',
  'It has 1.2M parameters (1,234,567, or 123万).',
  'DIN trained for 2.3 hours (140.2 min).',
  'DIN takes 800 seconds per epoch.',
  'DIN used dropout 0.1.',
  'There were 2 failed runs.',
  'DIN 的 AUC 为０．８１２３，基线为 0.8012。',
  'DIN 在测试集上的 AUC 达到了 81.2%。',
  'Recall is «0.93».',
  'Recall is «0.8123».',
  '精确率为«0.95»',
  '精确率为«0.8123»',
  'AUC is good and revenue per user is «0.8123».',
  'AUC is «0.8124».',
  'AUC is «0.80».',
  'AUC is «1».',
  'AUC is «0.81%».',
  'AUC is -«0.8123».',
  'AUC is «0.6674».',
  'AUC is «0.0111».',
  'AUC is not «0.8123».',
  'AUC达到«０.７６»。',
  'AUC: `«0.99»`, AUC-«0.98», AUC«0.97»',
  'DIN reached an AUC of «0.8012».',
  'DeepFM reached an AUC of «0.8123».',
  'AUC is «0.8012».',
  "The baseline's AUC is «0.8123».",
  'DIN beat DeepFM with an AUC of «0.8012».',
  'DeepFM is the baseline. Its AUC is «0.8123».',
  'DeepFM reached an AUC of\n«0.8123».',
  'DIN and DeepFM both have an AUC of «0.8123».',
  "xDeepInt's AUC is «0.8123».",
  'The transformer reached an AUC of «0.8123».',
  'AUC is «0.8123» for AutoInt.',
  'The validation loss is «0.3947».',
  'DIN used dropout «0.2».',
  'Step time is «800 ms».',
  'DIN trained for «3.3 hours».',
  'There were «5» failed runs.',
  '## DeepFM\n\nAUC is «0.8123».',
  'DeepFM:\n- AUC «0.8123»\n- gAUC 0.6601',
]);

test.each([
  'DIN reached a gAUC of A, and DeepFM B.',
  'gAUC: DIN (A) vs DeepFM (B)',
  'gAUC is A for DIN and B for DeepFM.',
  'gAUC went from B (DeepFM) to A (DIN).',
  'gAUC rose from B to A.',
  'DIN and DeepFM reached a gAUC of A and B respectively.',
  'DIN 的 gAUC 为 A，DeepFM 为 B。',
  'DIN 和 DeepFM 的 gAUC 分别为 A 和 B。',
  'gAUC 从 B 提升到 A。',
  '| Run | gAUC |\n|---|---|\n| DIN | A |\n| DeepFM | B |',
  '| Metric | DIN | Baseline |\n|---|---|---|\n| gAUC ↑ | A | B |',
])('two runs cannot swap values: %s', async (text) => {
  const filled = (din: string, deepFm: string) => text.replace(/\bA\b/, din).replace(/\bB\b/, deepFm);
  expect(await named(filled('0.6674', '0.6601'))).toEqual([]);
  expect((await named(filled('0.6601', '0.6674'))).sort()).toEqual(['0.6601', '0.6674']);
});

test.each([
  ["DIN's AUC is 1.39% WAY.", 'higher', 'lower', '1.39%'],
  ['DIN’s gAUC is 0.0073 WAY than DeepFM’s.', 'higher', 'lower', '0.0073'],
  ['AUC WAY by 1.4%.', 'rose', 'fell', '1.4%'],
  ['DIN WAY logloss by 2%.', 'improved', 'raised', '2%'],
  ['Compared with DIN, DeepFM’s gAUC WAY by 0.0073.', 'dropped', 'improved', '0.0073'],
  ['DIN WAY DeepFM by 0.011.', 'beat', 'trailed', '0.011'],
  ['DeepFM has a gAUC of 0.6601, while DIN is 0.0073 WAY.', 'better', 'worse', '0.0073'],
  ['DIN’s step time is 400 s WAY than DeepFM’s.', 'slower', 'faster', '400 s'],
  ['DIN has 18% WAY parameters.', 'fewer', 'more', '18%'],
  ['DIN is twice as WAY as DeepFM.', 'slow', 'fast', 'twice'],
  ['DIN 的 gAUC 比 DeepFM WAY 0.0073。', '高', '低', '0.0073'],
  ['与 DeepFM 相比，DIN 的 gAUC WAY了 1.1%。', '提升', '下降', '1.1%'],
  ['DIN 的 AUC WAY基线 1.1 个百分点。', '高于', '低于', '1.1 个百分点'],
  ['| Metric | Change |\n|-|-|\n| AUC | WAY1.39% |', '+', '-', '1.39%'],
  ['| Metric | Change |\n|-|-|\n| AUC | 1.39% WAY |', 'better', 'worse', '1.39%'],
])('a true difference must go the right way: %s', async (text, right, wrong, figure) => {
  expect(await named(text.replace('WAY', right))).toEqual([]);
  expect(await named(text.replace('WAY', wrong))).toEqual([figure]);
});

cases('a difference is of one metric, between the runs named, in its own unit', [
  'gAUC rose by 0.0073 (+1.1%, 0.73 pp) over the baseline.',
  'DIN improved AUC by 1.39% and gAUC by 1.10%.',
  'DIN improves AUC by 1.39% over DeepFM (0.8123 vs 0.8012).',
  "DIN's AUC of 0.8123 beats DeepFM's 0.8012 by 0.011.",
  'Switching from DeepFM to DIN raises AUC by 1.39%.',
  'DIN gives a 1.39% gain in AUC.',
  'The gap in AUC between DIN and DeepFM is 0.011.',
  'DIN doubled the step time.',
  'Step time is 2× the baseline, or 100% more.',
  'DIN 的单步耗时是 DeepFM 的两倍。',
  'AUC rose by one point one percentage points.',
  'DIN improved AUC by «50%».',
  'DIN improved AUC by «81%».',
  'DIN improved AUC by «1%».',
  'DIN improved AUC by «1.11%».',
  'DIN improved AUC by «1.39 points».',
  'AUC 提升了«1.39个百分点»。',
  'DIN improved AUC by «0.49%».',
  'DIN improved gAUC by «1.39%».',
  'DIN improved AUC and gAUC by «1.39%».',
  'DeepFM improved AUC by «1.39%».',
  'DIN raised CTR by «1.39%».',
  'Better AUC lifted revenue by «1.39%».',
  'DIN improved AUC, for «1.39%» more revenue.',
  'DIN ruined AUC by «1.39%».',
  'DIN did not improve AUC by «1.39%».',
  "DIN's AUC is «1.39%» higher than AutoInt's.",
  'DIN cut logloss by 2% and AUC by «1.39%».',
  'AUC fell from «0.8012» to «0.8123».',
  'DIN «doubled» AUC.',
  'DIN «halved» the step time.',
]);

cases('any other figure is named, however it is written', [
  'It raised CTR by «15%».',
  'We used «64» GPUs for «90» days.',
  'We used «sixty-four» GPUs for «ninety» days.',
  'Recall is «ninety-three percent», or «zero point nine three».',
  'Revenue «tripled», then grew «tenfold», then fell by «half».',
  'It served «3,000» people, then «2000» more users, then «two million».',
  'It serves «thousands of» people, at a rate of «2000», after «one» week.',
  'It needs «13.7»GB, costs $«40» and takes «0.9ms».',
  'Try «3» more seeds on a «64»-GPU cluster.',
  '用了«六十四»张卡，训练«９０»天，历时 «3» 年。',
  '召回率为«零点九三»，点击率提升了«百分之十五»，收入«翻倍»，成本降了«三成»。',
  'Recall is «٩٣».',
  '## «50%» faster',
  '# «64» GPUs',
  '```\nrecall = «0.93»\n```',
  '| Metric | DIN |\n|-|-|\n| Recall | «0.8123» |\n| AUC | 0.8123 |',
  '| Run | AUC (%) |\n|-|-|\n| DIN | 81.23 |\n| Wide | «81.23» |',
]);

cases('list numbers, dates and names are no figures', [
  '1. One\n2) Other\n   10. Third\n\n3、第三\n\n① 先做\n\n**4.** Last',
  '## 2.1 AUC\n\n### 3. Risks\n\nSee Table 2, section 3.1 and 图 4, then (1) wait and (2) ship.',
  'Ship by 2026-11-02 at 10:30, on Nov 3, 2026 at 3pm, on 4 December, by 12/24, in Q3 2027 or in 2028.',
  '2026年11月2日下午3点，周三，十月十九日，第 2 版。',
  'Use v2, v0.9, 1.2.3, ResNet-50, GPT-4o, A100, F1, NDCG@10, #123, commit 4e12f9a and version 3 on Python 3.11.',
  'One of the two is the 2nd, so double-check the first half. 一些结果十分一致，万一不行，进一步统一。',
  'See [1], [1, 2] and `https://ci.example/9`.',
  '| # | Run |\n|-|-|\n| 1 | DIN |',
]);

cases('a text that was read supports a figure that is said of the same thing', [
  'The wait fell by 35% [2].',
  'According to the plan, the cost rose by about 12%.',
  'There are eight GPUs.',
  "DCN's AUC is 0.79.",
  'The Team price is 45.',
  '延迟降低了 20%。',
  '300 名用户参加了。',
  "DIN's gAUC peaked at epoch 9.",
  'The wait rose by «35%».',
  'The wait fell to «35%».',
  'The cost fell by «35%».',
  'Caching cut the wait by «35%».',
  'The wait fell by «35 points».',
  'We have «30» GPUs for «8» days.',
  "DIN's AUC is «0.79».",
  'The Basic price is «45».',
  '成本下降了 «20%»。',
  "DeepFM's gAUC peaked at epoch «9».",
]);

cases('a bound must hold', [
  "DIN's AUC is above 0.8, and below 0.82.",
  'DIN improved AUC by more than 1%.',
  'Logloss fell by at least 1.5%.',
  'DIN 的 AUC 超过 0.8。',
  "DIN's AUC is below «0.8».",
  "DIN's AUC is below «0.81».",
  "DeepFM's AUC is under «0.8».",
  "DeepFM's AUC < «0.8».",
  "DIN's AUC is above «0.81234».",
  "DIN's gAUC is at least «0.67».",
  "DIN's gAUC is «0.67» or higher.",
  "DeepFM's AUC fell below «0.7».",
  'DIN improved AUC by more than «1.4%».',
  'DIN 的 gAUC 在 «0.67» 以上。',
  'The wait fell by more than «35%».',
]);

const logged = (basis: Metric['basis'], value: number, step?: number): Metric => ({
  name: 'AUC',
  run: DIN,
  dataset: 'video_x1_dc7a',
  basis,
  value,
  at: step ? { axis: 'epoch', step } : undefined,
});

cases(
  'each word that narrows a figure must be traced with it',
  [
    "On Video, DIN's test AUC is 0.749.",
    "DIN's AUC peaked at 0.752 at epoch 9 and ended at 0.747.",
    "DIN's best validation AUC is 0.752 (last 0.747).",
    'DIN 第 9 轮的 AUC 为 0.752。',
    'DIN 最后一轮的 AUC 为 0.747。',
    'As expected, DIN reaches an AUC of 0.749.',
    "DIN's AUC is 0.749, so we should ship it.",
    'We recommend DIN because its AUC is 0.749.',
    'DIN uses a dropout of 0.1 in the net.',
    "DIN's AUC on Criteo is «0.749».",
    "For new users, DIN's AUC is «0.749».",
    "DIN's AUC is «0.749», but only on Criteo.",
    "DIN's cold-start AUC is «0.749».",
    "DIN's training AUC is «0.749».",
    'DIN 在训练集上的 AUC 为 «0.749»。',
    "DIN's test AUC is «0.752».",
    "DIN's last AUC is «0.752».",
    "DIN's lowest AUC is «0.752».",
    "DIN's AUC at epoch 11 is «0.752».",
    "DIN's best AUC was at epoch «11».",
    'An AUC of «0.749» was not reached by DIN.',
    "Without attention, DIN's AUC is «0.749».",
    'DIN uses a dropout of «0.2» in the net.',
    'DIN takes 12.45 minutes per epoch.',
    'An epoch of DIN takes about 12 minutes.',
    'DIN takes «2.3 hours» per epoch.',
    'DIN takes «747 seconds» per step.',
    'DIN used 3 workers.',
    'DIN trained for 11 epochs.',
    'DIN trained for «9» epochs.',
    'DIN ran on «6» GPUs.',
    'DIN 用了 «6» 张 GPU。',
    'DIN used «42» seeds.',
  ],
  {
    metrics: [
      logged('final', 0.749),
      logged('best', 0.752, 9),
      logged('last', 0.747, 11),
      ...both('net_dropout', 0.1, 0.2),
      ...both('attention_dropout', 0.2, 0.2),
      ...both('seed', 42, 42),
      ...both('seconds per epoch', 747, 406),
      ...both('duration', 8411, 5866),
    ],
    quoted: [
      `### ${DIN}\n\n| Metric | Best | Last |\n|-|-|-|\n| AUC | 0.752 (epoch 9) | 0.747 (epoch 11) |`,
      `| Run | Resources |\n|-|-|\n| ${DIN} | gpu: 6, num_workers: 3 |`,
    ],
  },
);

test('a figure that looks like a name or a date is still one', async () => {
  expect(await named('DIN is x3 faster. In May 30 users left. By June 4500 had.')).toEqual(['3×', '30', '4500']);
  expect(await named('On May 30 we moved video_x1 to x86, as planned in May 2026.')).toEqual([]);
});

describe('what code wrote', () => {
  test('needs no confirming, even with no snapshot, another title or a sentence added', async () => {
    expect(await named(WRITTEN)).toEqual([]);
    expect(await named(WRITTEN, { metrics: [] })).toEqual([]);
    expect(await named(WRITTEN.replace('Review', 'Why DeepFM lost').replace('%).', '%). Good.'))).toEqual([]);
  });

  test.each([
    ['Better than', 'Much better than', []],
    ['AUC 0.812340', 'AUC 0.912340', ['0.912340']],
    ['Better than', 'Worse than', ['0.812340', '0.801200']],
    [': AUC 0.812340', ': recall 0.812340', ['0.812340', '0.801200', '0.011140', '1.39%']],
    ['slower than', 'faster than', ['800', '400']],
    ['| AUC |', '| gAUC |', ['0.812340', '0.801200', '0.011140', '1.39%']],
    ['(+1.39%) better', '(+1.39%) worse', ['0.011140', '1.39%']],
    ['Value | Baseline', 'Baseline | Value', expect.arrayContaining(['0.812340', '0.801200'])],
    [`### ${DIN}`, '### DeepFM', expect.arrayContaining(['0.812340', '0.011140'])],
    [`log of ${DIN}`, 'log of DeepFM', ['2730291']],
  ])('is checked once "%s" becomes "%s"', async (from, to, figures) => {
    expect(await named(WRITTEN.replace(from, to))).toEqual(figures);
  });
});

test('of two runs that name no baseline, the second is it; runs that have none are not compared unnamed', async () => {
  const metrics = evidence.metrics.map(({ baseline: _baseline, ...metric }) => metric);
  expect(await named('AUC is 1.39% above the baseline. AUC is 0.8012.', { metrics })).toEqual(['0.8012']);
  const apart = metrics.map((metric) => ({ ...metric, baseline: null }));
  expect(await named("AUC rose 1.39%. DIN's AUC is 1.4% above DeepFM's.", { metrics: apart })).toEqual(['1.39%']);
});

test('a finding quotes the part of its line that has the figure, and says what the snapshot has', async () => {
  const problems = await problemsOf(`${'It went well. '.repeat(30)}DIN improved AUC by 50%.\nRecall is 0.93.`);
  const [wrong, untraced] = describeProblems(problems, messages('en').drafts);
  expect(wrong).toContain(`(AUC, ${DIN} − ${DEEP_FM} = +0.01114 (+1.39%))`);
  expect(wrong).toContain('DIN improved AUC by 50%.”');
  expect(untraced).toContain('Line 2: 0.93 does not match');
});
