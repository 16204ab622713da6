import { expect, test } from '@jest/globals';
import { decodeText } from '../../src/lib/text/decode-text.ts';

const bytes = (text: string): Buffer => Buffer.from(text, 'latin1');

test.each([
  ['two characters of GBK', bytes('Title\n\xd6\xdc\xb1\xa8\n'), 'Title\n周报\n'],
  ['Big5', bytes('Title\n\xb6\x67\xb3\xf8\n'), 'Title\n週報\n'],
  ['Windows-1252 that is also valid GBK', bytes('r\xe9union \x80 5, Zo\xeb\x92s'), 'réunion € 5, Zoë’s'],
  ['Windows-1252 with two accents in a row', bytes('Title\nGr\xf6\xdfe\n'), 'Title\nGröße\n'],
  ['Mac Roman that is also valid Windows-1252 as the latter', bytes('Title\rcaf\x8e\r'), 'Title\rcafŽ\r'],
  ['a table that starts like a bitmap', bytes('BM25,AUC\n1,2\n'), 'BM25,AUC\n1,2\n'],
  ['UTF-8 after much ASCII', Buffer.from(`${'a\n'.repeat(150_000)}周报`), `${'a\n'.repeat(150_000)}周报`],
  ['UTF-16 with no byte-order mark', Buffer.from('标题,一\r\n', 'utf16le'), '标题,一\r\n'],
  ['a doubled byte-order mark and a DOS end mark', Buffer.from('\uFEFF\uFEFFa\n\x1a'), 'a\n'],
])('reads %s', (_name, file, text) => {
  expect(decodeText(file)).toEqual({ kind: 'text', text, damaged: false });
});

test('UTF-8 with a stray byte is damaged, not another encoding', () => {
  const file = Buffer.concat([Buffer.from('写周报'), bytes('\xff')]);
  expect(decodeText(file)).toEqual({ kind: 'text', text: '写周报\uFFFD', damaged: true });
});
