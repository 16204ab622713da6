import { beforeAll, describe, expect, test } from '@jest/globals';
import { Document, ExternalHyperlink, FootnoteReferenceRun, Packer, Paragraph, TextRun } from 'docx';
import { strToU8, zipSync } from 'fflate';
import iconv from 'iconv-lite';
import { docx, pdf } from '../../bench/worst/inputs.ts';
import { exportDocument } from '../../src/lib/markdown/export/index.ts';
import { type Session, useFolder } from './files-session.ts';

const { put, open } = useFolder();
let files: Session;

beforeAll(async () => {
  put('root/empty.txt', '');
  files = await open('files', { roots: ['root'] });
});

const read = (content: string | Uint8Array, page = 1) =>
  files.call('read', { path: put('root/document', Buffer.from(content)), page });
const word = (body: string) =>
  Buffer.from(zipSync({ 'word/document.xml': strToU8(`<w:document><w:body>${body}</w:body></w:document>`) }));
const paragraph = (inside: string) => `<w:p>${inside}</w:p>`;
const run = (text: string) => `<w:r><w:t>${text}</w:t></w:r>`;

describe('a Word document', () => {
  test('keeps its list marks, links and columns', async () => {
    const markdown = `# Plan

3. third
   - inner
4. fourth

See [the wiki](https://wiki.example/a?b=1&c=2).

| Run | AUC | Note |
|-|-|-|
| DeepFM | | late |
| DIN | 0.81 | a < b |`;
    const { text } = await read((await exportDocument({ title: 'Plan', markdown }, 'docx')).file);
    expect(text.split('\n')).toEqual([
      ...['Plan', '', '3. third', '  * inner', '4. fourth', ''],
      ...['See the wiki [https://wiki.example/a?b=1&c=2].', ''],
      ...['Run      AUC    Note', 'DeepFM          late', 'DIN      0.81   a < b'],
    ]);
  });

  test('has its footnotes after its text', async () => {
    const link = new ExternalHyperlink({ link: 'https://a.example/', children: [new TextRun('Source')] });
    const children = [new Paragraph({ children: [new TextRun('A claim'), new FootnoteReferenceRun(1)] })];
    const footnotes = { 1: { children: [new Paragraph({ children: [link] })] } };
    const { text } = await read(await Packer.toBuffer(new Document({ footnotes, sections: [{ children }] })));
    expect(text).toBe('A claim[^1]\n\n[^1]Source [https://a.example/]');
  });

  test('reads as it would with its tracked changes accepted, and a text box comes once', async () => {
    const changes = `${run('Ship on ')}<w:del><w:r><w:delText>Monday</w:delText></w:r></w:del><w:ins>${run('Friday')}</w:ins>`;
    const box = `<mc:Choice>${paragraph(run('Boxed'))}</mc:Choice><mc:Fallback>${paragraph(run('Boxed'))}</mc:Fallback>`;
    expect((await read(word(paragraph(changes) + paragraph(box)))).text).toBe('Ship on Friday\n\nBoxed');
  });

  test('that unpacks to far more than its size is read to its last page', async () => {
    const packed = docx(3, 'Many words. '.repeat(100));
    const { pages } = await read(packed);
    expect([packed.length < 20_000, pages]).toEqual([true, 350]);
    expect((await read(packed, pages)).text).toMatch(/Many words\.$/);
  });

  const withStatedSize = (size: number) => {
    const packed = word(paragraph(run('x'.repeat(5000))));
    packed.writeUInt32LE(size, packed.indexOf('PK\x01\x02') + 24);
    return packed;
  };

  test.each([
    ['says that it unpacks to too much', withStatedSize(200_000_001), /unpacks to over 200 MB/],
    ['unpacks to more than it says', withStatedSize(100), /damaged \(a part is larger than it says\)/],
    ['is cut short', word(run('x')).subarray(0, 60), /damaged \(it is cut short\)/],
    ['never closes its tags', word('<w:p>'.repeat(20_000)), /nested over 10000 deep/],
  ])('that %s is refused with the cause', async (_kind, content, cause) => {
    expect((await read(content)).message).toMatch(cause);
  });
});

test('a PDF that unpacks to too much is refused with the cause, and the next one is read', async () => {
  expect((await read(pdf(1, Buffer.alloc(150e6, ' ')))).message).toMatch(/takes too much memory/);
  expect((await read(pdf(2, 'BT /F 10 Tf 50 800 Td (Fine) Tj ET'))).text).toBe('Fine\n\nFine');
});

describe('a long text, which is read in pieces', () => {
  const lines = Array.from({ length: 9000 }, (_, at) => `第${at}行 \x1b[32mok\x1b[0m 😀`);
  const plain = `${lines.join('\n').replace(/.\[\d+m/g, '')}\n`;

  test.each([
    ['UTF-8', Buffer.from(`${lines.join('\r\n')}\r\n`)],
    ['UTF-16', Buffer.from(`\uFEFF${lines.join('\r\n')}\r\n`, 'utf16le')],
  ])('is whole in %s', async (_encoding, content) => {
    const { pages } = await read(content);
    let text = '';
    for (let page = 1; page <= pages; page++) text += (await files.call('read', { path: 'document', page })).text;
    expect(text).toBe(plain);
  });

  test('is read as GBK to its end when it is over 2 MB', async () => {
    const content = iconv.encode(`${'本周完成了模型训练，下周整理实验报告。\n'.repeat(60_000)}全文结束`, 'gbk');
    const { pages } = await read(content);
    expect(content.length).toBeGreaterThan(2_100_000);
    expect(await read(content, pages)).toMatchObject({ text: expect.stringMatching(/全文结束$/), warning: null });
  });

  // jschardet scores only the first 16 KB, and these bytes are valid Windows-1252 too.
  test('is read in its own encoding on a late page too', async () => {
    const line = Buffer.from('b1bed6dcd6dcb1a8a3bad2d1cdeab3c9c4a3d0cdd1b5c1b70a', 'hex');
    const content = Buffer.concat([...Array(200).fill(line), Buffer.from('plain line\n'.repeat(8000)), line]);
    expect((await read(content, 12)).text.trim().split('\n').at(-1)).toBe('本周周报：已完成模型训练');
  });

  test('gives a phrase that lies across two pieces, with its line', async () => {
    const path = put(
      'root/search.txt',
      `${'x\n'.repeat(16_380)}a needle in\nthe hay\n${'y\n'.repeat(30_000)}needle in the hay`,
    );
    const { hits } = await files.call('search', { path, content: 'needle in the hay' });
    expect(hits).toMatchObject([
      { line: 16_381, text: 'a needle in the hay' },
      { line: 46_383, text: 'needle in the hay' },
    ]);
  });
});
