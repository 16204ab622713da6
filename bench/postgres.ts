import { execFile, execFileSync } from 'node:child_process';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { freePort } from './processes.ts';

const DEBIAN_VERSIONS = '/usr/lib/postgresql';

export interface Postgres {
  /** Makes an empty database and returns its URL. */
  createDatabase(name: string): Promise<string>;
  /** Ends the server with no checkpoint, as a crash does, and starts it again. */
  crash(): Promise<void>;
  stop(): void;
}

function findProgram(name: string): string {
  const debian = existsSync(DEBIAN_VERSIONS)
    ? readdirSync(DEBIAN_VERSIONS).map((v) => join(DEBIAN_VERSIONS, v, 'bin'))
    : [];
  const folder = [...debian, ...(process.env.PATH ?? '').split(delimiter)].find((dir) => existsSync(join(dir, name)));
  if (!folder) throw new Error(`The benchmark needs PostgreSQL, and ${name} was not found. Install the server.`);
  return join(folder, name);
}

export async function query<Row extends object>(url: string, text: string): Promise<Row[]> {
  const client = new pg.Client({ connectionString: url });
  await client.connect();
  try {
    return (await client.query<Row>(text)).rows;
  } finally {
    await client.end();
  }
}

/** A scratch server on loopback with PostgreSQL's default settings, fsync included. */
export async function startPostgres(): Promise<Postgres> {
  const folder = mkdtempSync(join(tmpdir(), 'errand-bench-'));
  const data = join(folder, 'data');
  const port = await freePort();
  // PostgreSQL refuses to run as root.
  const idOf = (flag: string): number => Number(execFileSync('id', [flag, 'postgres']));
  const user = process.getuid?.() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : null;
  if (user) chownSync(folder, user.uid, user.gid);
  const run = (name: string, ...args: string[]): void =>
    void execFileSync(findProgram(name), args, { ...user, cwd: folder, stdio: 'ignore' });

  run('initdb', '-D', data, '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-sync');
  run('pg_ctl', '-D', data, '-w', '-l', join(folder, 'log'), '-o', `-h 127.0.0.1 -p ${port} -k ${folder}`, 'start');
  const url = (name: string): string => `postgres://postgres@127.0.0.1:${port}/${name}`;
  return {
    async createDatabase(name) {
      await query(url('postgres'), `create database ${name}`);
      return url(name);
    },
    async crash() {
      const args = ['-D', data, '-w', '-l', join(folder, 'log'), '-m', 'immediate', 'restart'];
      await promisify(execFile)(findProgram('pg_ctl'), args, { ...user, cwd: folder });
    },
    stop() {
      run('pg_ctl', '-D', data, '-m', 'immediate', 'stop');
      rmSync(folder, { recursive: true });
    },
  };
}
