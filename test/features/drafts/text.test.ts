import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { merge } from '../../../servers/drafts/merge.ts';
import { readInstruction } from '../../../src/features/drafts/language/draft-changes.ts';
import { destinationIn, readDraftAction, readNamedDraft } from '../../../src/features/drafts/language/drafts.ts';
import { readWeeklyRequest } from '../../../src/features/drafts/language/weekly-report.ts';
import { follow } from '../../../src/features/drafts/store/instructions.ts';
import { pagesOf, withPieces } from '../../../src/features/drafts/store/pieces.ts';
import { blocksOf } from '../../../src/lib/markdown/export/blocks.ts';
import { escapeMarkdown } from '../../../src/lib/markdown/text.ts';

const seeded = { seed: 5, numRuns: 100 };

test('every character of any draft is in one input, and submitting them unchanged changes nothing', async () => {
  const chunk = fc.tuple(
    fc.constantFrom('\n## 节\n', '\n', '  ', 'word ', '字', '😀', '\n```\n'),
    fc.integer({ min: 1, max: 1500 }),
  );
  const text = fc
    .array(chunk, { maxLength: 8 })
    .map((chunks) =>
      chunks.map(([piece, times]) => piece.repeat(piece.includes('\n') ? 1 + (times % 120) : times)).join(''),
    );
  await fc.assert(
    fc.property(text, (markdown) => {
      const pages = pagesOf(markdown);
      expect(
        pages
          .flat()
          .map(({ text }) => text)
          .join('')
          .replace(/\s/g, ''),
      ).toBe(markdown.replace(/\s/g, ''));
      for (const page of pages) {
        expect(page.length <= 100 && page.every(({ text }) => text.length <= 3000 && text.isWellFormed())).toBe(true);
        expect(withPieces(markdown, page, Object.fromEntries(page.map(({ name, text }) => [name, text])))).toBe(
          markdown,
        );
      }
    }),
    seeded,
  );
});

test('a merge keeps every line that either side wrote, in the text or in a clash', async () => {
  const base = Array.from({ length: 8 }, (_unused, index) => `line${index}`);
  const changes = fc.array(fc.tuple(fc.nat(8), fc.nat(2), fc.boolean()), { maxLength: 3 });
  const changed = (side: string, edits: [number, number, boolean][]): string[] =>
    edits.reduce(
      (lines, [at, removed, adds], index) => lines.toSpliced(at, removed, ...(adds ? [side + index] : [])),
      base,
    );
  await fc.assert(
    fc.property(changes, changes, (first, second) => {
      const [saved, incoming] = [changed('first', first), changed('second', second)];
      const { text, otherwise, clashes } = merge(base.join('\n'), saved.join('\n'), incoming.join('\n'));
      for (const line of saved.filter((each) => each.startsWith('first'))) expect(text).toContain(line);
      for (const line of incoming.filter((each) => each.startsWith('second'))) {
        expect([text, ...clashes].join()).toContain(line);
        expect(otherwise).toContain(line);
      }
      if (clashes.length === 0) expect(otherwise).toBe(text);
    }),
    { ...seeded, numRuns: 500 },
  );
});

const TEXT = '# T\n\n## Risks\n\nSlow.\n\n## 下一步\n\n1. 重跑\n';
test.each([
  ['Please replace “Slow” with "$& fast"', TEXT.replace('Slow', () => '$& fast')],
  ['把“重跑”改成“上线”', TEXT.replace('重跑', '上线')],
  ['change Slow to Quick', TEXT.replace('Slow', 'Quick')],
  ['add to Risks: It may fail to converge.', TEXT.replace('Slow.', 'Slow.\n\nIt may fail to converge.')],
  ['add "Talk to the lead" to the risks section', TEXT.replace('Slow.', 'Slow.\n\nTalk to the lead')],
  ['在下一步里加上：写文档', `${TEXT}2. 写文档\n`],
  ['add a section Thanks: To all.', `${TEXT}\n## Thanks\n\nTo all.\n`],
  ['remove the Risks section', TEXT.replace('## Risks\n\nSlow.\n\n', '')],
  ['删除下一步这一节', '# T\n\n## Risks\n\nSlow.\n'],
])('%s', (said, markdown) => {
  const instruction = readInstruction(said);
  expect(instruction && follow(TEXT, instruction)).toEqual({ markdown });
});

test.each([
  ['export it as a PDF please', { action: 'export', format: 'pdf' }],
  ['导出为 Word', { action: 'export', format: 'docx' }],
  ['diff v1 v12', { action: 'diff', from: 1, to: 12 }],
  ['diff 12', { action: 'diff', from: 12 }],
  ['回滚到版本 2', { action: 'rollback', version: 2 }],
  ['roll it back', { action: 'rollback' }],
  ['发布到语雀', { action: 'open', destination: { kind: 'yuque' } }],
  ['publish on Friday', null],
  ['export csv', null],
])('in a thread: %s', (said, action) => expect(readDraftAction(said)).toEqual(action));

test.each([
  ['drafts 3', { action: 'open', draft: 3 }],
  ['/errand drafts 3 export pdf', { action: 'export', format: 'pdf', draft: 3 }],
  ['drafts export 3 word', { action: 'export', format: 'docx', draft: 3 }],
  ['roll back draft 3 to version 1', { action: 'rollback', version: 1, draft: 3 }],
  ['撤回草稿 3', { action: 'withdraw', draft: 3 }],
  ['draft 3 emails', null],
  ['publish draft 3 tomorrow', null],
])('by number: %s', (said, action) => expect(readNamedDraft(said)).toEqual(action));

test('a weekly report is asked for now, or else it is a to-do', () => {
  const requests = [
    'Weekly report',
    'please write my weekly report',
    "draft last week's report",
    '写周报',
    '帮我写一份本周的周报，确认后发布到语雀',
  ];
  expect(requests.filter((text) => !readWeeklyRequest(text))).toEqual([]);
  const todos = [
    'write the weekly report tomorrow 10am',
    'Prepare the weekly report',
    'write weekly report Friday',
    '明天写周报',
    '提醒我写周报',
    'write the weekly report and send it to the lead on Friday',
  ];
  expect(todos.filter(readWeeklyRequest)).toEqual([]);
  expect(destinationIn('review DIN and publish it to <#C012|ml>')).toEqual({ kind: 'channel', channel: 'C012' });
});

test.each(['R&D writes &lt;b&gt; and &#39;', '<script> ![x](y) **bold** a|b __init__ C:\\new', '# 标题 3~5'])(
  "a person's words stay as they are in a document: %s",
  (text) => {
    const runs = blocksOf(escapeMarkdown(text)).flatMap((block) => (block.kind === 'paragraph' ? block.runs : []));
    expect(runs.map((run) => run.text).join('')).toBe(text);
  },
);
