import { expect, test } from '@jest/globals';
import { strFromU8, unzipSync } from 'fflate';
import mammoth from 'mammoth';
import { extractImages, extractText } from 'unpdf';
import { exportDocument } from '../../../src/lib/markdown/export/index.ts';
import { withoutSystemFonts } from '../../support/system-fonts.ts';

const markdown = `# 实验复盘 DIN

这是**“重点”**内容 & a [link](https://wiki.example/a), <script>alert(1)</script>\u0007 [bad](javascript:alert(1)).

3. third
   - 嵌套
4. fourth

| 指标 | DIN |
|---|--:|
| gAUC | 0.6674 |
${Array.from({ length: 60 }, (_unused, row) => `| row${row} | ${row} |`).join('\n')}

\`\`\`
if (a < b) run();
\`\`\`
`;
const document = { title: '实验复盘 DIN', markdown };

test('Word gets real headings, lists and tables, and HTML stays text', async () => {
  const { value: html } = await mammoth.convertToHtml({ buffer: (await exportDocument(document, 'docx')).file });
  expect(html).toContain('<h1>实验复盘 DIN</h1>');
  expect(html).toContain(
    '<strong>“重点”</strong>内容 &amp; a <a href="https://wiki.example/a">link</a>, &lt;script&gt;',
  );
  expect(html).toContain('<ol><li>third<ul><li>嵌套</li></ul></li><li>fourth</li></ol>');
  expect(html).toContain('<td><p>gAUC</p></td><td><p>0.6674</p></td>');
  expect(html).not.toContain('javascript:');
});

test('Word is told which paragraphs and runs go right to left', async () => {
  const mixed = { title: 'Mixed', markdown: '- **שלום** DIN עולם!\n\nHello مرحبا\n\n```\nשלום = 1\n```' };
  const parts = unzipSync((await exportDocument(mixed, 'docx')).file);
  const paragraphs = strFromU8(parts['word/document.xml'] ?? new Uint8Array()).match(/<w:p>.*?<\/w:p>/g) ?? [];
  expect(paragraphs.map((paragraph) => paragraph.includes('<w:bidi/>'))).toEqual([true, false, false]);
  expect(paragraphs[0]).toContain('</w:numPr><w:bidi/></w:pPr><w:r><w:rPr><w:b/><w:bCs/><w:rtl/>');
  const leftward = [...paragraphs.join('').matchAll(/<w:rtl\/><\/w:rPr><w:t[^>]*>([^<]*)/g)].map(([, text]) => text);
  expect(leftward.slice(0, 4)).toEqual(['שלום', ' ', ' עולם!', 'مرحبا']);
});

test('a PDF holds all the text, Chinese too, over several pages', async () => {
  const { text, totalPages } = await extractText(new Uint8Array((await exportDocument(document, 'pdf')).file), {
    mergePages: true,
  });
  expect(totalPages).toBeGreaterThan(1);
  for (const part of [
    '实验复盘 DIN',
    '<script>alert(1)</script>',
    '3. third',
    '嵌套',
    'gAUC 0.6674',
    'row59 59',
    'if (a < b) run();',
  ]) {
    expect(text).toContain(part);
  }
});

(withoutSystemFonts ? test.skip : test)('a PDF in any script can be searched, and shows its emoji', async () => {
  const lines = ['Łódź Şişli Ελλάδα Київ Việt', '한국어 문장', 'น้ำที่ผู้ใหญ่', 'שלום עולם', 'لا بأس', 'क्षत्रिय', 'Done 🎉'];
  const { file } = await exportDocument({ title: 'Scripts', markdown: lines.join('\n\n') }, 'pdf');
  expect((await extractText(new Uint8Array(file))).text[0]?.split('\n')).toEqual(lines);
  expect(await extractImages(new Uint8Array(file), 1)).toHaveLength(1);
});

test('a PDF of thousands of different characters stays within its memory', async () => {
  const text = String.fromCodePoint(...Array.from({ length: 6000 }, (_, at) => 0x4e00 + at));
  const { file } = await exportDocument({ title: 'Many', markdown: text }, 'pdf');
  expect((await extractText(new Uint8Array(file))).text.join('').replace(/\s/g, '')).toBe(text);
});

test('a character that no font has is named, wherever it stands, and Word keeps it', async () => {
  const odd = { title: 'Odd', markdown: '# \uE000\n\n| a |\n|-|\n| \uE001 |\n\n```\n\uE002\n```\n\n- \u{3FFFD}' };
  await expect(exportDocument(odd, 'pdf')).rejects.toMatchObject({ characters: [...'\uE000\uE001\uE002\u{3FFFD}'] });
  expect((await mammoth.extractRawText({ buffer: (await exportDocument(odd, 'docx')).file })).value).toContain(
    '\uE001',
  );
});
