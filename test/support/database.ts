import { randomUUID } from 'node:crypto';
import { cpSync, existsSync, mkdtempSync, rmSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import type { DatabaseSettings } from '../../src/core/config/settings.ts';

/** In memory where there is room, since copying and syncing databases takes a tenth of a run on disk. */
const HOMES = existsSync('/dev/shm') && statfsSync('/dev/shm').bavail * 4096 > 2e9 ? '/dev/shm' : tmpdir();

export interface TestDatabase {
  settings: DatabaseSettings;
  /** Points a spawned bot at this database. */
  env: Record<string, string>;
  drop(): Promise<void>;
}

/** A database of the test's own: embedded, or on the server that ERRAND_TEST_DATABASE_URL names. */
export async function createTestDatabase(): Promise<TestDatabase> {
  const server = process.env.ERRAND_TEST_DATABASE_URL;
  return server ? createOnServer(server) : createEmbeddedDatabase();
}

export function createEmbeddedDatabase(): TestDatabase {
  const template = process.env.ERRAND_TEST_TEMPLATE;
  if (!template) throw new Error("There is no database template: Jest's global set-up has not run.");
  const home = createHome();
  const folder = join(home, 'database');
  cpSync(template, folder, { recursive: true });
  return { settings: { kind: 'embedded', folder }, env: { ERRAND_HOME: home }, drop: async () => removeHome(home) };
}

async function createOnServer(server: string): Promise<TestDatabase> {
  const name = `errand_test_${randomUUID().replaceAll('-', '')}`;
  await administer(server, `create database ${name}`);
  const url = new URL(server);
  url.pathname = `/${name}`;
  const home = createHome();
  return {
    settings: { kind: 'postgres', url: url.href },
    env: { ERRAND_HOME: home, DATABASE_URL: url.href },
    drop: async () => {
      removeHome(home);
      await administer(server, `drop database if exists ${name} with (force)`);
    },
  };
}

async function administer(server: string, statement: string): Promise<void> {
  const client = new pg.Client({ connectionString: server });
  await client.connect();
  try {
    await client.query(statement);
  } finally {
    await client.end();
  }
}

function createHome(): string {
  return mkdtempSync(join(HOMES, 'errand-test-'));
}

function removeHome(home: string): void {
  rmSync(home, { recursive: true, force: true });
}
