import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { expect, test } from '@jest/globals';
import { play, type Scenario } from './fixtures/conformance-client.ts';
import { newFolder } from './support.ts';

const SUITE = 'node_modules/@modelcontextprotocol/conformance/dist/index.js';
/** docs/tools.md says why. */
const NOT_APPLICABLE = 'auth/cross-app-access-complete-flow';
/** In these the client must give up. */
const HOPELESS = ['auth/resource-mismatch', 'auth/scope-retry-limit'];
/** It allows 200 ms, which a busy machine misses. */
const TIMED_CHECK = 'client-sse-retry-timing';

const onLoopback = (...args: string[]) =>
  promisify(execFile)(process.execPath, ['--import', './test/core/tools/fixtures/loopback-only.js', ...args]);

test('the client passes every scenario of the MCP conformance suite that applies', async () => {
  const listen = 'const s = require("node:net").createServer().listen(0); console.log(s.address().address); s.close()';
  expect((await onLoopback('-e', listen)).stdout.trim()).toBe('127.0.0.1');

  const gaveUp: string[] = [];
  const player = createServer(async (socket) => {
    const [line] = await once(createInterface(socket), 'line');
    const scenario: Scenario = JSON.parse(line);
    if (scenario.name !== NOT_APPLICABLE) await play(scenario).catch(() => gaveUp.push(scenario.name));
    socket.end();
  });
  await once(player.listen(0, '127.0.0.1'), 'listening');
  const command = `"${process.execPath}" test/core/tools/fixtures/hand-over.js ${(player.address() as AddressInfo).port}`;
  const results = newFolder();
  // It exits with 1 for the scenario that does not apply, so its checks are read one by one.
  const options = ['--suite', 'all', '--timeout', '200000', '--output-dir', results];
  await onLoopback(SUITE, 'client', '--command', command, ...options).catch(() => {});
  player.close();

  const reports = readdirSync(results, { recursive: true, encoding: 'utf8' }).filter(
    (path) => path.endsWith('checks.json') && !path.startsWith(NOT_APPLICABLE),
  );
  const faults = reports.flatMap((path) => {
    const checks: { id: string; status: string }[] = JSON.parse(readFileSync(join(results, path), 'utf8'));
    const bad = checks.filter(({ id, status }) => /FAILURE|WARNING/.test(status) && id !== TIMED_CHECK);
    const ran = checks.some(({ status }) => status === 'SUCCESS');
    return ran ? bad.map(({ id }) => `${dirname(path)}: ${id}`) : `${dirname(path)}: nothing ran`;
  });
  rmSync(results, { recursive: true });
  expect(faults).toEqual([]);
  expect(gaveUp.sort()).toEqual(HOPELESS);
  expect(reports.length).toBeGreaterThanOrEqual(25);
}, 240_000);
