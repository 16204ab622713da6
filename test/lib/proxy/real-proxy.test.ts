// Every address here leads to a server that this file started on loopback.
import dns from 'node:dns/promises';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { syncBuiltinESMExports } from 'node:module';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { getCACertificates, setDefaultCACertificates } from 'node:tls';
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { WebSocket } from 'undici';
import { WebSocketServer } from 'ws';
import { socketDispatcher } from '../../../src/adapters/slack/socket-proxy.ts';
import { createLogger } from '../../../src/core/logger.ts';
import { neverArrived } from '../../../src/core/tools/mcp/failures.ts';
import { networkVariables, useProxies } from '../../../src/lib/proxy/index.ts';
import { hideSecrets } from '../../../src/lib/text/secrets.ts';
import { useFolder } from '../../servers/files-session.ts';
import { type CompanyTls, createCompanyTls } from '../../support/company-tls.ts';
import { describeWith, PROXY_PASSWORD, startProxy, type Tinyproxy } from '../../support/daemons.ts';

const { open } = useFolder();

describeWith('tinyproxy', 'openssl')('behind a real proxy', () => {
  const seen: string[] = [];
  const site = createServer(async (request, response) => {
    const { method, url, headers } = request;
    seen.push(url);
    const to = new URL(url, 'http://site').searchParams.get('to');
    if (to) return void response.writeHead(302, { location: to }).end();
    response.end([method, headers.host, headers['proxy-authorization'], await text(request)].filter(Boolean).join(' '));
  });
  new WebSocketServer({ server: site }).on('connection', (socket) => socket.send('hello'));
  const trusted = getCACertificates();
  const undo: (() => unknown)[] = [];
  let proxy: Tinyproxy;
  /** As in most companies, it allows a tunnel only to the port for TLS. */
  let strict: Tinyproxy;
  let tls: CompanyTls;
  let port: number;
  let plain: string;
  let named: string;
  let secure: URL;

  const use = async (env: Record<string, string>) => void undo.push(await useProxies(env));
  const read = async (url: string | URL, init?: RequestInit) => (await fetch(url, init)).text();
  const failureOf = (url: string | URL) => fetch(url).catch((error) => error);

  beforeAll(async () => {
    await once(site.listen(0, '127.0.0.1'), 'listening');
    port = (site.address() as AddressInfo).port;
    [plain, named] = [`http://127.0.0.1:${port}/`, `http://localhost:${port}/`];
    tls = createCompanyTls();
    secure = await tls.secure(plain);
    setDefaultCACertificates([readFileSync(tls.authority, 'utf8')]);
    proxy = await startProxy();
    strict = await startProxy({ hosts: ['localhost'], tunnelPort: Number(secure.port) });
  });
  afterEach(() => {
    for (const step of undo.splice(0).reverse()) step();
    seen.length = 0;
  });
  afterAll(async () => {
    setDefaultCACertificates(trusted);
    await Promise.all([proxy?.stop(), strict?.stop()]);
    site.close().closeAllConnections();
    tls.close();
  });

  describe('fetch', () => {
    test('is forwarded for http and tunnelled for https, and the site never sees the password', async () => {
      await use({ http_proxy: strict.url });
      const requests = await strict.requestsDuring(async () => {
        for (const body of ['1', '2'])
          expect(await read(named, { method: 'POST', body })).toBe(`POST localhost:${port} ${body}`);
        expect(await read(secure)).toBe(`GET ${secure.host}`);
      });
      expect(requests).toEqual([`POST ${named}`, `POST ${named}`, `CONNECT ${secure.host}`]);
      expect(hideSecrets(`it is ${PROXY_PASSWORD}`)).toBe('it is [hidden]');
    });

    test('goes round the proxy for what NO_PROXY names, at each redirect', async () => {
      await use({ HTTP_PROXY: proxy.url, NO_PROXY: '127.0.0.0/8' });
      expect(await proxy.requestsDuring(() => read(`${plain}?to=${named}`))).toEqual([`GET ${named}`]);
    });

    test('works through a proxy that itself speaks TLS, as does web', async () => {
      await use({ HTTP_PROXY: (await tls.secure(proxy.url)).href });
      const web = await open('web', { allow: ['*'], allowPrivate: ['localhost'] });
      const requests = await proxy.requestsDuring(async () => {
        for (const { href, host } of [new URL(named), secure]) {
          expect(await read(href)).toBe(`GET ${host}`);
          expect(await web.call('fetch', { url: href })).toMatchObject({ text: `GET ${host}` });
        }
      });
      expect(requests).toHaveLength(4);
    });

    test('still checks the certificate', async () => {
      await use({ HTTPS_PROXY: proxy.url });
      expect((await failureOf(`https://127.0.0.1:${secure.port}`)).cause.code).toBe('ERR_TLS_CERT_ALTNAME_INVALID');
      expect(seen).toEqual([]);
    });

    test('names the proxy that refuses it, and counts as not sent', async () => {
      await use({ HTTPS_PROXY: proxy.origin });
      const error = await failureOf(secure);
      expect(error.cause.message).toBe(
        `the proxy ${proxy.origin} answered HTTP 407 for ${secure.host}: it wants a user and password that it knows`,
      );
      expect(neverArrived(error)).toBe(true);
    });
  });

  test('a WebSocket over TLS is tunnelled', async () => {
    await use({ HTTPS_PROXY: proxy.url });
    const requests = await proxy.requestsDuring(async () => {
      const socket = new WebSocket(`wss://${secure.host}`, {
        dispatcher: socketDispatcher(createLogger('silent', [])),
      });
      expect((await once(socket, 'message'))[0].data).toBe('hello');
      socket.close();
    });
    expect(requests).toEqual([`CONNECT ${secure.host}`]);
  });

  test('a child process gets the variables, but for those that its entry sets', async () => {
    await use({ https_proxy: proxy.url, NO_PROXY: 'localhost' });
    expect(networkVariables({})).toMatchObject({ HTTPS_PROXY: `${proxy.url}/`, no_proxy: 'localhost' });
    expect(Object.keys(networkVariables({ HTTPS_PROXY: '' }))).not.toContain('https_proxy');
  });

  describe('web', () => {
    const BY_ADDRESS = { allow: ['*'], allowPrivate: ['127.0.0.1'] };

    /** As where only the proxy can look up outside names. */
    function withoutDns() {
      const { lookup } = dns;
      dns.lookup = () => Promise.reject(Object.assign(new Error('not found'), { code: 'ENOTFOUND' }));
      syncBuiltinESMExports();
      undo.push(() => {
        dns.lookup = lookup;
        syncBuiltinESMExports();
      });
    }

    test.each([false, true])('never asks the proxy for a private address (trustProxy: %s)', async (trustProxy) => {
      await use({ HTTP_PROXY: proxy.url });
      const web = await open('web', { allow: ['*'], trustProxy });
      const requests = await proxy.requestsDuring(async () => {
        for (const url of [plain, named, secure.href, plain.replace('127.0.0.1', '2130706433')]) {
          expect(await web.call('fetch', { url })).toMatchObject({ problem: 'private_address' });
        }
      });
      expect(requests).toEqual([]);
      const listed = await open('web', { allow: ['*'], allowPrivate: ['localhost'], trustProxy });
      expect(await listed.call('fetch', { url: `${named}?to=${plain}` })).toMatchObject({ problem: 'private_address' });
      expect(seen).toEqual([`/?to=${plain}`]);
    });

    test('gives the proxy the address that it checked, and the site its name', async () => {
      await use({ HTTP_PROXY: proxy.url });
      const web = await open('web', BY_ADDRESS);
      const requests = await proxy.requestsDuring(async () => {
        for (const { href, host } of [new URL(named), secure]) {
          expect(await web.call('fetch', { url: href })).toMatchObject({ text: `GET ${host}` });
        }
      });
      expect(requests).toEqual([`CONNECT 127.0.0.1:${port}`, `CONNECT 127.0.0.1:${secure.port}`]);
      expect((await web.call('fetch', { url: `https://127.0.0.1:${secure.port}` })).message).toMatch(/altnames/);
    });

    test('refuses a name that it cannot check, until the proxy is trusted', async () => {
      await use({ HTTP_PROXY: strict.url });
      withoutDns();
      const wary = await open('web', { allow: ['*'] });
      expect((await wary.call('fetch', { url: named })).message).toMatch(/cannot be checked.*web\.trustProxy/);
      const trusting = await open('web', { allow: ['*'], trustProxy: true });
      const requests = await strict.requestsDuring(async () => {
        for (const { href, host } of [new URL(named), secure]) {
          expect(await trusting.call('fetch', { url: href })).toMatchObject({ text: `GET ${host}` });
        }
      });
      expect(requests).toEqual([`GET ${named}`, `CONNECT ${secure.host}`]);
    });

    test('a write whose tunnel is refused was not made, and the message says what to set', async () => {
      await use({ HTTP_PROXY: strict.url });
      const web = await open('web', { ...BY_ADDRESS, apis: { tickets: { url: secure.href, methods: ['POST'] } } });
      expect(await web.call('tickets_send', { method: 'POST' })).toMatchObject({
        problem: 'no_answer',
        message: expect.stringMatching(/answered HTTP 403.*web\.trustProxy/),
      });
      expect(seen).toEqual([]);
    });
  });
});
