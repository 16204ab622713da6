import { expect, test } from '@jest/globals';
import { chooseProxy, readProxies } from '../../../src/lib/proxy/variables.ts';

// Nothing here makes a connection or a look-up.
const via = (env: Record<string, string>, url: string) => chooseProxy(readProxies(env), new URL(url))?.origin ?? null;

test('each scheme has its variable, in either case, and an empty one is unset', () => {
  const both = { HTTP_PROXY: 'plain.test:8080', HTTPS_PROXY: 'http://secure.test:3128/', https_proxy: ' ' };
  expect(via(both, 'http://a.test')).toBe('http://plain.test:8080');
  expect(via(both, 'wss://a.test')).toBe('http://secure.test:3128');
  expect(via({ ...both, https_proxy: 'https://lower.test' }, 'https://a.test')).toBe('https://lower.test');
  expect(via({ http_proxy: 'plain.test:8080' }, 'https://a.test')).toBe('http://plain.test:8080');
  expect(via({ HTTPS_PROXY: 'secure.test:3128' }, 'http://a.test')).toBeNull();
  expect(readProxies({ HTTP_PROXY: '', NO_PROXY: 'a.test' })).toBeNull();
});

test.each([
  ['*', 'https://a.test', true],
  ['b.test, A.test', 'https://wiki.a.test', true],
  ['.a.test', 'https://a.test.', true],
  ['*.a.test', 'https://wiki.a.test', true],
  ['a.test', 'https://nota.test', false],
  ['a.test:443', 'https://a.test', true],
  ['a.test:8443', 'https://a.test', false],
  ['10.0.0.0/8', 'http://10.2.3.4:81', true],
  ['10.0.0.0/8', 'http://11.2.3.4', false],
  ['10.0.0.0/99,10.0.0.0/,3.4,<local>', 'http://10.2.3.4', false],
  ['::1', 'http://[::1]:81', true],
  ['[::1]:81', 'http://[::1]:82', false],
  ['fd00::/8', 'http://[fd12::1]', true],
])('NO_PROXY=%s and %s: direct is %s', (no_proxy, url, direct) => {
  expect(via({ HTTP_PROXY: 'proxy.test:1', no_proxy }, url) === null).toBe(direct);
});

test('credentials are decoded, and are no part of what is shown', () => {
  const { https } = readProxies({ HTTPS_PROXY: 'http://CORP%5Cann:p@ss%2F1@proxy.test:3128' });
  expect(https.headers).toEqual({ 'proxy-authorization': `Basic ${btoa('CORP\\ann:p@ss/1')}` });
  expect(https.origin).toBe('http://proxy.test:3128');
});

test.each([
  ['socks5://ann:secret@proxy.test:1080', /^https_proxy names a SOCKS proxy/],
  ['http://ann:12#secret@proxy.test', /^https_proxy is not a usable address/],
  ['http://ann:secret%@proxy.test', /percent-encoded/],
  ['http://proxy.test/secret.pac', /not a usable address/],
])('%s is refused by name, without its value', (https_proxy, cause) => {
  expect(() => readProxies({ https_proxy })).toThrow(cause);
  expect(() => readProxies({ https_proxy })).not.toThrow(/secret/);
});
