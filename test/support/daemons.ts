// Real servers from Debian, each on loopback with a scratch folder.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { describe } from '@jest/globals';
import { freePort } from '../../bench/processes.ts';
import { until } from './bot.ts';

function find(name: string) {
  return [...process.env.PATH.split(delimiter), '/usr/sbin'].map((folder) => join(folder, name)).find(existsSync);
}

/** `describe`, skipped with a notice where a program is missing. */
export function describeWith(...names: string[]) {
  const missing = names.filter((name) => !find(name));
  if (missing.length === 0 || process.env.ERRAND_TEST_SKIP_NOTHING) return describe;
  process.stderr.write(`Skipped: tests with real servers. Install ${missing.join(', ')}.\n`);
  return describe.skip;
}

function isListening(port: number) {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(Boolean, () => false)
    .finally(() => socket.destroy());
}

/** `setUp` writes its files with `put`, and gives the arguments. */
async function startDaemon(
  name: string,
  setUp: (port: number, put: (file: string, text?: string) => string) => string[],
) {
  const program = find(name);
  if (!program) throw new Error(`${name} was not found. Install it.`);
  const folder = mkdtempSync(join(tmpdir(), `errand-${name}-`));
  chmodSync(folder, 0o755);
  const port = await freePort();
  const args = setUp(port, (file, text) => {
    if (text !== undefined) writeFileSync(join(folder, file), text, { mode: 0o644 });
    return join(folder, file);
  });
  const child = spawn(program, args, { cwd: folder, env: {} });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk) => {
      output += chunk;
    });
  }
  const exited = once(child, 'close');
  async function stop() {
    child.kill('SIGKILL');
    await exited;
    rmSync(folder, { recursive: true, force: true });
  }
  await until(() => {
    if (child.exitCode !== null) throw new Error(`${name} ended:\n${output}`);
    return isListening(port);
  }, name).catch((error) => stop().then(() => Promise.reject(error)));
  return { port, folder, stop };
}

export const PROXY_PASSWORD = 'pass-for-the-proxy';
export type Tinyproxy = Awaited<ReturnType<typeof startProxy>>;

/** It wants a password, and leads nowhere but to `hosts`. With `tunnelPort`, it allows CONNECT only to that port. */
export async function startProxy({ hosts = ['127.0.0.1', 'localhost'], tunnelPort = 0 } = {}) {
  const { port, folder, stop } = await startDaemon('tinyproxy', (port, put) => {
    const settings = [
      `Port ${port}`,
      'Listen 127.0.0.1',
      'Timeout 600',
      'LogLevel Connect',
      `LogFile "${put('log')}"`,
      `BasicAuth errand ${PROXY_PASSWORD}`,
      `Filter "${put('hosts', hosts.map((host) => `^${host.replaceAll('.', '\\.')}$\n`).join(''))}"`,
      'FilterDefaultDeny Yes',
      ...(tunnelPort ? [`ConnectPort ${tunnelPort}`] : []),
    ];
    return ['-d', '-c', put('tinyproxy.conf', `${settings.join('\n')}\n`)];
  });
  const origin = `http://127.0.0.1:${port}`;
  /** Such as `CONNECT 127.0.0.1:443`. */
  const requests = () =>
    [...readFileSync(join(folder, 'log'), 'utf8').matchAll(/Request \(.*?\): (\S+ \S+)/g)].map(([, line]) => line);
  return {
    origin,
    url: origin.replace('//', `//errand:${PROXY_PASSWORD.replaceAll('-', '%2D')}@`),
    requests,
    async requestsDuring(act: () => Promise<unknown>) {
      const before = requests().length;
      await act();
      return requests().slice(before);
    },
    stop,
  };
}

/** With PgBouncer's defaults but for `settings`. */
export async function startPgBouncer(databaseUrl: string, settings: Record<string, string | number>) {
  const { hostname, port: serverPort, username, pathname } = new URL(databaseUrl);
  const { port, stop } = await startDaemon('pgbouncer', (port, put) => {
    const lines = [
      '[databases]',
      `errand = host=${hostname} port=${serverPort} user=${username} dbname=${pathname.slice(1)}`,
      '[pgbouncer]',
      'listen_addr = 127.0.0.1',
      `listen_port = ${port}`,
      'unix_socket_dir =',
      'auth_type = any',
      ...Object.entries(settings).map(([name, value]) => `${name} = ${value}`),
    ];
    // It refuses to run as root.
    return [...(process.getuid() === 0 ? ['-u', 'nobody'] : []), put('pgbouncer.ini', lines.join('\n'))];
  });
  return { url: `postgres://${username}@127.0.0.1:${port}/errand`, stop };
}

/** Scrapes Errand each second, as the manual sets it up. */
export async function startPrometheus(errandPort: number, token: string) {
  const { port, stop } = await startDaemon('prometheus', (port, put) => {
    const job = {
      job_name: 'errand',
      authorization: { credentials_file: put('token', token) },
      static_configs: [{ targets: [`127.0.0.1:${errandPort}`] }],
    };
    const config = { global: { scrape_interval: '1s' }, scrape_configs: [job] };
    return [
      `--config.file=${put('prometheus.yml', JSON.stringify(config))}`,
      `--storage.tsdb.path=${put('data')}`,
      `--web.listen-address=127.0.0.1:${port}`,
    ];
  });
  /** The value of a query with one result. Undefined while there is none. */
  async function value(query: string) {
    const response = await fetch(`http://127.0.0.1:${port}/api/v1/query?${new URLSearchParams({ query })}`);
    const found = response.ok ? (await response.json()).data.result[0] : undefined;
    return found && Number(found.value[1]);
  }
  return { value, stop };
}
