import { expect, test } from '@jest/globals';
import { streamText } from '../../src/adapters/slack/agent/stream-text.ts';
import { PERSONAL_KINDS, redact } from '../../src/lib/text/personal-data.ts';
import { rememberSecrets } from '../../src/lib/text/secrets.ts';
import { settledText } from '../../src/lib/text/settled-text.ts';

rememberSecrets(['correct horse battery']);
const beginnings = (text: string) => Array.from({ length: text.length + 1 }, (_, end) => text.slice(0, end));

test.each([
  'the key is ghp_abcdefghijklmnopqrstuvwxyz and so on ',
  'use postgres://ann:sésame@db.example/x for it ',
  'say correct horse battery at the door ',
  'cards 4111 1111 1111 1111,5555 5555 5555 4444 are on file ',
  'call +44 20 7946 0958 or (415) 555-0132 or ann@example.com today ',
  'pay GB29 NWBK 6016 1331 9268 19 soon ',
  '密码是hunter2x，电话13812345678。好',
  'so -----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n\nMIIEowIBAAKCAQEAabcdefgh\n-----END RSA PRIVATE KEY-----\nends ',
])('at no point does more show than of the whole: %s', (text) => {
  const whole = redact(text, PERSONAL_KINDS);
  const shown = beginnings(text).map((part) => redact(settledText(part), PERSONAL_KINDS));
  expect(whole).not.toBe(text);
  expect(shown.filter((part) => !whole.startsWith(part))).toEqual([]);
  expect(shown.at(-1)).toBe(whole);
});

test('more Markdown only adds to a stream', () => {
  const text = '## A & <b> @here [x](https://a.example/b) ![y](z) www.a.example\n[x]: http://b.example #team';
  expect(beginnings(text).filter((part) => !streamText(text).startsWith(streamText(part)))).toEqual([]);
});
