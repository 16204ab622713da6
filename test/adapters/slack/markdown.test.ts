import { describe, expect, test } from '@jest/globals';
import { renderParts } from '../../../src/adapters/slack/blocks.ts';
import { fitHome, paginate } from '../../../src/adapters/slack/pages.ts';
import type { Part } from '../../../src/core/types/view.ts';
import { reachOf } from '../../../src/dev/sandbox/content/reach.ts';
import { acceptBlocks, acceptView } from '../../../src/dev/sandbox/content/validate.ts';
import { type Block, visibleText } from '../../../src/dev/sandbox/index.ts';

const NAMES = new Map([['U1', 'berlin']]);
const pieces = (parts: Part[]) => renderParts({ summary: '', parts }, NAMES);
/** Each message's blocks, which Slack's rules have passed. */
const render = async (...parts: Part[]) => paginate(await pieces(parts)).map(acceptBlocks);
const markdown = (text: string) => render({ kind: 'markdown', text });
const shows = (pages: Block[][]) => pages.map((blocks) => visibleText({ blocks })).join('\n');
const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join('\n');

type Node = { type?: string; text?: string; url?: string; style?: Record<string, boolean> };
function nodes(value: unknown): Node[] {
  return typeof value === 'object' && value ? [value, ...Object.values(value).flatMap(nodes)] : [];
}
const styled = (pages: Block[][], style: string) =>
  nodes(pages)
    .flatMap((node) => (node.style?.[style] ? node.text : []))
    .join('|');
const urls = (pages: Block[][]) => nodes(pages).flatMap(({ url }) => url ?? []);

test.each([
  ['这是**重点**内容', '重点'],
  ['**重点：**内容', '重点：'],
  ['这是**“重点”**的意思', '“重点”'],
  ['见**（一）**和**《二》**。', '（一）|《二》'],
  ['提升了**3.2%**的指标', '3.2%'],
  ['**注意：**gAUC 下降', '注意：'],
  ['**甲。**乙**丙！**丁', '甲。|丙！'],
  ['これは**「大事」**です', '「大事」'],
  ['看***（重点）***吧', '（重点）'],
  ['Plain **bold**, too', 'bold'],
])('%s shows %s in bold, and no asterisk', async (text, bold) => {
  const pages = await markdown(text);
  expect([shows(pages), styled(pages, 'bold')]).toEqual([text.replaceAll('*', ''), bold]);
});

test.each([
  ['3~5天，或7~9天; a * b; snake_case_name', '3~5天，或7~9天; a * b; snake_case_name'],
  ['用`**重点：**内容 &amp;`写', '用**重点：**内容 &amp;写'],
  ['用**`code`**写', '用code写'],
  ['中\\*文\\*字', '中*文*字'],
  ['R&D &lt;3 &#x4e2d; &bogus;', 'R&D <3 中 &bogus;'],
  ['<script>alert(1)</script> <!-- note --> List<T>', '<script>alert(1)</script> <!-- note --> List<T>'],
  ['<details>\n**inside**\n</details>', '<details>\ninside\n</details>'],
  ['\uFEFF# Title\r\n\r\none\r\ntwo', 'Title\none\ntwo'],
  ['- [x] done\n- [ ] open', '• ☑ done\n• ☐ open'],
  ['Fact[^1]\n\n[^1]: log.txt', 'Fact[^1]\n[^1]: log.txt'],
  ['```py\nif a < b:\n    pass', 'if a < b:\n    pass'],
  ['> quoted\n> - item', 'quoted\n• item'],
])('%j reads as %j', async (text, expected) => expect(shows(await markdown(text))).toBe(expected));

test('nested lists keep their depth, and numbers go on after what interrupts them', async () => {
  const text = '3. one\n   - inner\n     - deeper\n4. two\n\n   ```\n   code\n   ```\n5. three';
  expect(shows(await markdown(text))).toBe('3. one\n  • inner\n    • deeper\n4. two\ncode\n5. three');
});

describe('text stays text', () => {
  test('nothing pings, wherever it stands', async () => {
    const loud = '<!channel> <@U1> @here <!subteam^S1>';
    const text = `# ${loud}\n\n${loud}\n\n- ${loud}\n\n| ${loud} |\n|-|\n| \`${loud}\` |`;
    const pages = await render(
      { kind: 'markdown', text },
      { kind: 'code', text: loud },
      { kind: 'table', rows: [[loud]] },
    );
    expect(reachOf({ text: '', blocks: pages.flat() }, { userIdByName: () => 'U1' } as never).mentions).toEqual([]);
    expect(shows(pages)).toContain('• @channel @berlin @here @group');
  });

  test.each([
    ['[the docs](https://docs.example/a?b=1&amp;c=2)', 'the docs (docs.example)', ['https://docs.example/a?b=1&c=2']],
    [
      '[https://bank.example](https://other.example)',
      'https://bank.example (https://other.example/)',
      ['https://other.example/'],
    ],
    ['<https://other.example|bank.example>', 'bank.example (https://other.example/)', ['https://other.example/']],
    ['[pay](https://bank.example@other.example)', 'pay (https://bank.example@other.example)', []],
    ['[go](javascript:alert(1)) [a](./a.md)', 'go (javascript:alert(1)) a (./a.md)', []],
    ['见 https://docs.example/a，然后', '见 https://docs.example/a，然后', ['https://docs.example/a']],
    ['![chart](https://other.example/a.png?x=1)', '![chart](https://other.example/a.png?x=1)', []],
  ])('%s shows where it leads', async (text, expected, links) => {
    const pages = await markdown(text);
    expect([shows(pages), urls(pages)]).toEqual([expected, links]);
  });

  test("in plain text too, a link's label cannot pose as another address", async () => {
    const text = '<https://other.example|bank.example> <http://a.example|a.example> <https://a.example|notes>';
    expect(shows(await render({ kind: 'text', text }))).toBe('bank.example (https://other.example) a.example notes');
  });
});

describe('tables', () => {
  const TABLE = '| 模型 | gAUC |\n|---|--:|\n| **DIN** | 0.67 |\n| DeepFM | |';

  test('the first of a message is a table, and the next has aligned columns', async () => {
    const [blocks, ...more] = await markdown(`${TABLE}\n\n${TABLE}`);
    expect([blocks.map(({ type }) => type), more]).toEqual([['table', 'rich_text'], []]);
    expect(shows([blocks])).toBe(
      '模型 | gAUC\nDIN | 0.67\nDeepFM | \n模型    gAUC\n------  ----\nDIN     0.67\nDeepFM',
    );
  });

  test('too many columns become a list of named values, and too many rows stay whole', async () => {
    const wide = ['column', 'value'].map((word) => Array.from({ length: 21 }, (_, at) => `${word}${at}`));
    expect(shows(await render({ kind: 'table', rows: wide }))).toMatch(/^• column0: value0 .* column20: value20$/);
    const long = await markdown(`| run |\n|-|\n${lines(150, (row) => `| r${row} |`)}`);
    expect(shows(long)).toContain(lines(150, (row) => `r${row}`));
  });

  test('a table too wide for a thread becomes a list, in which rows stay under the name that they share', async () => {
    const rows = [
      ['Run', 'Metric', 'Best', 'Against the baseline'],
      ['DIN_taobaoad_x1', 'AUC', '0.6524 (epoch 2)', '+0.0038 (+0.59%)'],
      ['', 'logloss', '0.1931 (epoch 2)', '–'],
    ];
    expect(
      shows(await render({ kind: 'table', rows }))
        .split('\n')
        .map((line) => line.replace(/^\s*\S /, '')),
    ).toEqual([
      'Run: DIN_taobaoad_x1',
      'Metric: AUC  ·  Best: 0.6524 (epoch 2)  ·  Against the baseline: +0.0038 (+0.59%)',
      'Metric: logloss  ·  Best: 0.1931 (epoch 2)',
    ]);
  });

  test('prose may wrap in its column, but not in a fixed-width font', async () => {
    const table = `|Risk|Why|\n|-|-|\n|speed|${'it is slow '.repeat(5)}|`;
    const [blocks = []] = await markdown(`${table}\n\n${table}`);
    expect([blocks[0]?.type, shows([blocks.slice(1)])]).toEqual(['table', expect.stringMatching(/^• Risk: speed/)]);
  });

  test('Home, which takes no table, gets the columns', async () => {
    const blocks = fitHome(await pieces([{ kind: 'table', rows: [['a', 'b'], ['1']] }]));
    expect(visibleText(acceptView({ type: 'home', blocks }, 'home'))).toBe('a  b\n-  -\n1');
  });
});

describe('long views', () => {
  test('many short parts are packed into one message', async () => {
    const pages = await render(
      ...Array.from({ length: 80 }, (_, step): Part => ({ kind: 'note', text: `step ${step}` })),
    );
    expect([pages.length, shows(pages)]).toEqual([1, lines(80, (step) => `step ${step}`)]);
  });

  test('a cut never falls inside an emoji', async () => {
    const pages = await render({ kind: 'code', text: `x${'😀'.repeat(9000)}` });
    expect(shows(pages).match(/😀/gu)).toHaveLength(9000);
  });

  test.each(['>', '*a ', '[', '[a](', '- ', '`a``', '_a ', '<a ', '**中：'])(
    '20,000 characters of %j still arrive',
    async (unit) => {
      expect(shows(await markdown(`${unit.repeat(20_000 / unit.length)}end`))).toContain('end');
    },
  );

  test.each([1, 2, 3, 4, 5, 6, 7, 8])(
    'any mix of Markdown is valid, with every word once and in order (seed %i)',
    async (seed) => {
      let state = seed;
      const pick = (below: number) => {
        state = (state * 48_271) % 2_147_483_647;
        return state % below;
      };
      let words = 0;
      const phrase = (most = 8) => Array.from({ length: 1 + pick(most) }, () => `w${words++}`).join(' ');
      const makers = [
        () => `${'#'.repeat(1 + pick(4))} ${phrase(40)}`,
        () => `${phrase(900)} **${phrase()}** [${phrase()}](https://a.example) \`${phrase()}\``,
        () => lines(1 + pick(40), (item) => `${'  '.repeat(item % 12)}- ${phrase(pick(30) ? 8 : 900)}`),
        () => `\`\`\`\n${lines(pick(200), () => phrase())}\n\`\`\``,
        () => `| a | b |\n|-|-|\n${lines(pick(120), () => `| ${phrase(12)} | *${phrase(2)}* |`)}`,
        () => `> ${phrase(700)}`,
        () => '---\n\n#\n\n-\n\n>\n\n[]()',
      ];
      const pages = await markdown(lines(40, () => `${makers[pick(makers.length)]()}\n`));
      expect(shows(pages).match(/w\d+/g).join('\n')).toBe(lines(words, (word) => `w${word}`));
    },
  );
});

describe('a text that is read in stretches', () => {
  test('numbers its list on, and finds a link that is defined at its end', async () => {
    const pages = await markdown(`[top][ref]\n\n${lines(2000, () => '1. item')}\n\n[ref]: https://a.example/x`);
    const lists = nodes(pages).filter(({ type }) => type === 'rich_text_list') as { offset?: number; elements: [] }[];
    const last = lists.at(-1);
    expect((last?.offset ?? 0) + (last?.elements.length ?? 0)).toBe(2000);
    expect(urls(pages)).toEqual(['https://a.example/x']);
  });

  test('keeps long code as code, and a long table as a table', async () => {
    const code = shows(await markdown(`\`\`\`\n${lines(3000, (at) => `**${at}**\n`)}\n\`\`\`\n\n**after**`));
    expect(code.match(/\*\*\d+\*\*/g)).toHaveLength(3000);
    expect(code).toMatch(/\nafter\n/);
    const table = shows(await markdown(`|a|b|\n|-|-|\n${lines(3000, (at) => `|r${at}|x|`)}`));
    expect(table.match(/^r\d+ +x$/gm)).toHaveLength(3000);
  });

  test.each([
    ['a heading as long as a page', `|${'h'.repeat(1900)}|b|\n|-|-|\n${lines(2000, () => '1|2')}`],
    ['rows far shorter than its header', `${'|a'.repeat(400)}|\n${'|-'.repeat(400)}|\n${lines(4000, () => 'x')}`],
  ])('does not blow up a table with %s', async (_kind, text) => {
    expect((await markdown(text)).length).toBeLessThan(20);
  });
});
