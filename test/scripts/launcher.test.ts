import { type SpawnSyncReturns, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterEach, beforeEach, expect, test } from '@jest/globals';

let folder: string;

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'errand-launcher-'));
  cpSync(fileURLToPath(new URL('../../bin/errand.js', import.meta.url)), join(folder, 'bin', 'errand.js'));
  writeFileSync(join(folder, 'package.json'), '{"type": "module"}');
});

afterEach(() => rmSync(folder, { recursive: true }));

function launchOn(version: string): SpawnSyncReturns<string> {
  const pretend = `data:text/javascript,Object.defineProperty(process.versions, 'node', { value: '${version}' })`;
  return spawnSync(process.execPath, ['--import', pretend, join(folder, 'bin', 'errand.js')], { encoding: 'utf8' });
}

test.each(['20.20.2', '22.18.0'])('Node %s is told that it is too old', (version) => {
  expect(launchOn(version)).toMatchObject({ status: 1, stderr: expect.stringContaining('needs Node 22.19') });
});

test('a missing build is named, with the command that makes it', () => {
  expect(launchOn('24.0.0')).toMatchObject({ status: 1, stderr: expect.stringContaining('npm ci') });
});

test('Node 22.19 runs the build', () => {
  mkdirSync(join(folder, 'dist', 'bundle', 'cli'), { recursive: true });
  writeFileSync(join(folder, 'dist', 'bundle', 'cli', 'main.js'), "console.log('running');");
  expect(launchOn('22.19.0')).toMatchObject({ status: 0, stdout: 'running\n' });
});

(process.platform === 'win32' ? test.skip : test)(
  'start goes on in the same process with a small young heap, unless given flags',
  () => {
    mkdirSync(join(folder, 'dist', 'bundle', 'cli'), { recursive: true });
    const report = 'console.log(JSON.stringify([process.pid, process.execArgv, process.argv.slice(2)]));';
    writeFileSync(join(folder, 'dist', 'bundle', 'cli', 'main.js'), report);
    const launch = (...flags: string[]) =>
      spawnSync(process.execPath, [...flags, join(folder, 'bin', 'errand.js'), 'start'], { encoding: 'utf8' });
    const plain = launch();
    expect(JSON.parse(plain.stdout)).toEqual([plain.pid, ['--max-semi-space-size=8'], ['start']]);
    expect(plain.stderr).toBe('');
    expect(JSON.parse(launch('--no-deprecation').stdout)[1]).toEqual(['--no-deprecation']);
    const env = { ...process.env, ERRAND_CONFIG: '/dev/fd/3' };
    const piped = spawnSync(process.execPath, [join(folder, 'bin', 'errand.js'), 'start'], { encoding: 'utf8', env });
    expect(JSON.parse(piped.stdout)[1]).toEqual([]);
  },
);
