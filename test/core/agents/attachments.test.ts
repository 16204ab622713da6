import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { WebClient } from '@slack/web-api';
import { Document, Packer, Paragraph } from 'docx';
import iconv from 'iconv-lite';
import PDFDocument from 'pdfkit';
import { createChat } from '../../../src/adapters/slack/chat.ts';
import { readAttachment } from '../../../src/core/agents/context/attachments.ts';
import { FinalError } from '../../../src/core/errors.ts';
import type { Chat } from '../../../src/core/types/chat.ts';
import type { Upload } from '../../../src/core/types/request.ts';

const LOGIN = '<!DOCTYPE html><html><body>Sign in to Slack</body></html>';
const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==',
  'base64',
);
const JPEG = Buffer.from('ffd8ffe000040000ffc0000b080010002001011100ffd9', 'hex');
const stored = new Map<string, { file: Upload; content: Buffer; hidden: boolean }>();
let downloads = 0;
let base: string;
let chat: Chat;

/** Slack's `files.info` and its downloads. */
const slack = createServer(async (request, response) => {
  if (request.url === '/api/files.info') {
    const file = stored.get(new URLSearchParams(String(await buffer(request))).get('file'))?.file;
    const answer = file
      ? { ok: true, file: { ...file, url_private: file.url } }
      : { ok: false, error: 'file_not_found' };
    return response.end(JSON.stringify(answer));
  }
  downloads += 1;
  const { content, hidden } = stored.get(request.url.slice(1));
  if (hidden) response.setHeader('content-type', 'text/html; charset=utf-8');
  response.end(hidden ? LOGIN : content);
});

beforeAll(async () => {
  await once(slack.listen(0, '127.0.0.1'), 'listening');
  base = `http://127.0.0.1:${(slack.address() as AddressInfo).port}/`;
  chat = createChat(new WebClient('xoxb-test', { slackApiUrl: `${base}api/`, retryConfig: { retries: 0 } }));
});
afterAll(() => void slack.close());

function upload(name: string, given: Buffer | string, hidden = false): Upload {
  const [id, content] = [`F${stored.size}`, Buffer.from(given)];
  const file = { id, name, size: content.length, url: base + id };
  stored.set(id, { file, content, hidden });
  return file;
}
const read = (name: string, content: Buffer | string) => readAttachment(chat, upload(name, content));

function pdf(draw: (page: PDFKit.PDFDocument) => void): Promise<Buffer> {
  const document = new PDFDocument();
  draw(document);
  document.end();
  return buffer(document);
}

test('text, DOCX and PDF are read as text, whatever their names', async () => {
  const chinese = '本周完成了排序模型的评估，下周准备上线。';
  expect(await read('a.png', iconv.encode(chinese, 'gbk'))).toEqual({ kind: 'text', text: chinese });
  const docx = await Packer.toBuffer(new Document({ sections: [{ children: [new Paragraph('Minutes')] }] }));
  expect(await read('b', docx)).toEqual({ kind: 'text', text: 'Minutes' });
  expect(await read('c.txt', await pdf((page) => page.text('Invoice')))).toEqual({ kind: 'text', text: 'Invoice' });
  expect(await read('page.html', LOGIN)).toEqual({ kind: 'text', text: LOGIN });
  expect((await read('long.log', 'a line\n'.repeat(50_000))).text).toMatch(/a line\n\[cut: the rest/);
});

test('pictures and scans are media', async () => {
  expect(await read('a.jpg', PNG)).toEqual({ kind: 'media', mediaType: 'image/png', base64: PNG.toString('base64') });
  expect(await read('b', JPEG)).toMatchObject({ mediaType: 'image/jpeg' });
  const scan = await pdf((page) => page.image(PNG));
  expect(await read('c.pdf', scan)).toEqual({
    kind: 'media',
    mediaType: 'application/pdf',
    base64: scan.toString('base64'),
  });
});

test('a picture that is too large is refused, unless Slack has a smaller copy', async () => {
  const tall = Buffer.from(PNG);
  tall.writeUInt32BE(9000, 20);
  expect((await read('tall.png', tall)).why).toContain('8,000 pixels');
  const photo = { ...upload('photo.png', Buffer.concat([PNG, Buffer.alloc(4e6)])), preview: upload('t', JPEG).url };
  expect(await readAttachment(chat, photo)).toMatchObject({ base64: JPEG.toString('base64') });
});

test.each([
  ['empty.txt', '', 'empty'],
  ['cut.png', PNG.subarray(0, 12), 'damaged'],
  ['cut.pdf', '%PDF-1.7 and no more', 'damaged'],
  ['book.xlsx', 'PK\x03\x04xl/workbook', 'Save it as CSV'],
  ['photo.heic', '\0\0\0\x18ftypheic\0\0\0\0', 'PNG or JPEG'],
  ['a.out', Buffer.from(Array.from({ length: 999 }, (_, at) => at % 7)), 'not text'],
])('%s is unreadable, with the reason', async (name, content, why) => {
  expect(await read(name, content)).toEqual({ kind: 'unreadable', why: expect.stringContaining(why) });
});

test.each(['notes.txt', 'page.html'])("Slack's login page is not taken for %s, nor remembered", async (name) => {
  const file = upload(name, 'the file', true);
  expect((await readAttachment(chat, file)).why).toContain('login page');
  stored.get(file.id).hidden = false;
  expect(await readAttachment(chat, file)).toEqual({ kind: 'text', text: 'the file' });
});

test('a file that Slack refuses fails its step at once, with no wait for a retry', async () => {
  await expect(chat.download(upload('list.csv', 'the file', true), 1000)).rejects.toThrow(FinalError);
});

test("a redirect keeps the token on Slack's own hosts, and loses it elsewhere", async () => {
  const tokens: unknown[] = [];
  const edge = createServer(({ url, headers }, response) => {
    tokens.push(headers.authorization);
    const next = url === '/first' && `http://localhost:${port}/second`;
    if (next) response.writeHead(302, { location: next });
    response.end('the file');
  });
  await once(edge.listen(0, '127.0.0.1'), 'listening');
  const { port } = edge.address() as AddressInfo;
  const front = createServer((_request, response) => {
    response.writeHead(302, { location: `http://127.0.0.1:${port}/first` }).end();
  });
  await once(front.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(front.address() as AddressInfo).port}/`;
  const reading = await readAttachment(chat, { id: 'FMOVED', name: 'a.txt', size: 8, url });
  for (const server of [front, edge]) server.close();
  expect(reading).toEqual({ kind: 'text', text: 'the file' });
  expect(tokens).toEqual(['Bearer xoxb-test', undefined]);
});

test('a nameless stub is filled in, and a deleted file is unreadable', async () => {
  const stub = (id: string) => readAttachment(chat, { id, name: id, size: 0, url: null });
  expect(await stub(upload('shared.txt', 'from outside').id)).toEqual({ kind: 'text', text: 'from outside' });
  expect((await stub('FGONE')).why).toContain('file_not_found');
});

test('a file is downloaded once, until many others have pushed it out', async () => {
  const file = upload('a.png', PNG);
  const before = downloads;
  await readAttachment(chat, file);
  await readAttachment(chat, file);
  expect(downloads).toBe(before + 1);
  for (let count = 0; count < 50; count++) await read('other.png', PNG);
  await readAttachment(chat, file);
  expect(downloads).toBe(before + 52);
});
