import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { merge } from '../../../servers/drafts/merge.ts';
import { checkText } from '../../../src/features/drafts/check/index.ts';
import { diffOf } from '../../../src/features/drafts/store/diff.ts';
import { exportDocument } from '../../../src/lib/markdown/export/index.ts';
import { hunksOf } from '../../../src/lib/text/line-diff.ts';

const numbered = (count: number) => Array.from({ length: count }, (_, at) => `line ${at}`);

test('a diff has a line of context, and numbers its lines on both sides', async () => {
  const after = ['new', ...numbered(9).with(2, 'two').toSpliced(7, 1)];
  expect((await diffOf(`${numbered(9).join('\n')}\n`, `${after.join('\n')}\n`)).split('\n')).toEqual([
    ...['@@ -1,4 +1,5 @@', '+new', ' line 0', ' line 1', '-line 2', '+two', ' line 3'],
    ...['@@ -7,3 +8,2 @@', ' line 6', '-line 7', ' line 8'],
  ]);
});

test('the hunks turn one text into the other, however unlike they are', async () => {
  const text = fc.array(fc.nat(900).map(String), { maxLength: 600, size: 'max' });
  await fc.assert(
    fc.asyncProperty(text, text, async (base, changed) => {
      const patch = (lines: string[], hunk: ReturnType<typeof hunksOf>[number]) =>
        lines.toSpliced(hunk.from, hunk.to - hunk.from, ...hunk.lines);
      expect(hunksOf(base, changed).reduceRight(patch, base)).toEqual(changed);
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('two edits of thousands of lines each are merged where they do not touch', () => {
  const base = numbered(8000);
  const marked = (lines: string[], place: number) => lines.map((line, at) => (at % 4 === place ? `${line}!` : line));
  const { text, clashes } = merge(base.join('\n'), marked(base, 0).join('\n'), marked(base, 2).join('\n'));
  expect(clashes).toEqual([]);
  expect(text).toBe(marked(marked(base, 0), 2).join('\n'));
});

test('the check of a long draft lets others run, and names a bounded number of problems', async () => {
  const markdown = numbered(5000)
    .map((line, at) => `${line} https://unread.example/${at}`)
    .join('\n');
  const evidence = { sources: [], metrics: [], quoted: [] };
  const shown = { markdown, evidence };
  const order: string[] = [];
  setImmediate(() => order.push('other'));
  const problems = await checkText({ shown, requiredSections: [], confirmations: [] });
  expect([...order, 'check']).toEqual(['other', 'check']);
  expect(problems.filter(({ kind }) => kind === 'link')).toHaveLength(200);
});

test('an export that would take too much memory is refused', async () => {
  const markdown = `${'|a'.repeat(3000)}|\n${'|-'.repeat(3000)}|\n${'x\n'.repeat(9000)}`;
  await expect(exportDocument({ title: 'Wide', markdown }, 'docx')).rejects.toMatchObject({ of: 'memory' });
});
