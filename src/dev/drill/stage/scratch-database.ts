import { randomUUID } from 'node:crypto';
import { connect, createServer } from 'node:net';
import pg from 'pg';
import { messageOf, SetupError } from '../../../lib/errors.ts';
import { type Loopback, listenOnLoopback } from './loopback.ts';

/** The bots reach it through a proxy, whose closing is to them a restart of the server. */
export interface ScratchDatabase extends Loopback {
  url: string;
  drop(): Promise<void>;
}

/** Creates a database on the server. The one that `serverUrl` names is only connected to, in order to do that. */
export async function createScratchDatabase(serverUrl: string): Promise<ScratchDatabase> {
  const url = URL.parse(serverUrl.replace('@/', '@localhost/'));
  if (!url || !/^postgres(?:ql)?:$/.test(url.protocol)) {
    throw new SetupError('--postgres is not a usable address. Write it like postgres://user:password@host/postgres.');
  }
  const name = `errand_drill_${randomUUID().replaceAll('-', '')}`;
  const { host, port } = await administer(serverUrl, `create database ${name}`);
  const proxy = await listenOnLoopback(
    createServer({ noDelay: true }, (near) => {
      const far = connect(host.startsWith('/') ? { path: `${host}/.s.PGSQL.${port}` } : { host, port, noDelay: true });
      for (const [from, to] of [
        [near, far],
        [far, near],
      ] as const) {
        from.on('error', () => {}).on('close', () => to.destroy());
        from.pipe(to);
      }
    }),
  );
  Object.assign(url, { hostname: '127.0.0.1', port: proxy.port, pathname: `/${name}` });
  // These would lead round the proxy, or back to the database that was named.
  for (const key of ['host', 'port', 'database', 'dbname']) url.searchParams.delete(key);
  return {
    ...proxy,
    url: url.href,
    async drop() {
      await proxy.close();
      await administer(serverUrl, `drop database if exists ${name} with (force)`);
    },
  };
}

async function administer(serverUrl: string, statement: string): Promise<{ host: string; port: number }> {
  const client = new pg.Client({ connectionString: serverUrl, connectionTimeoutMillis: 10_000 });
  try {
    await client.connect();
    await client.query(statement);
    return client;
  } catch (error) {
    throw new SetupError(`--postgres: cannot ${statement} (${messageOf(error)}). The role needs CREATEDB.`);
  } finally {
    await client.end();
  }
}
