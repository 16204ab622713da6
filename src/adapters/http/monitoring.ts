import type { IncomingMessage } from 'node:http';
import { Hono } from 'hono';
import type { Database } from '../../core/database/index.ts';
import type { ToolHost } from '../../core/tools/host.ts';
import type { Metrics } from '../../core/traces/metrics.ts';
import { withDeadline } from '../../lib/async/deadline.ts';
import type { HttpApp, HttpEnv } from './app.ts';
import { type AuthDependencies, authenticate, hasBearer, requireScopes } from './authenticate.ts';
import { readBacklog } from './backlog.ts';
import { HttpError } from './errors.ts';

const DATABASE_MS = 2000;

interface MonitoringDependencies extends AuthDependencies {
  host: ToolHost;
  metrics: Metrics;
  metricsToken(): string | undefined;
  databaseFault: Database['fault'];
  /** Null while Slack delivers requests and takes answers. */
  slackFault(): Promise<string | null>;
  isConfigOk(): boolean;
}

/** `/healthz` says that the process is alive, and `/readyz` that a request made now would be served. */
export function monitoringRoutes(deps: MonitoringDependencies): HttpApp {
  const { db, clock, host, metrics } = deps;
  const app = new Hono<HttpEnv>();
  app.get('/healthz', (c) => c.json({ ok: true }));
  app.get('/readyz', async (c) => {
    const [database, slack] = await Promise.all([deps.databaseFault(), deps.slackFault()]);
    const cause = database ?? slack;
    return c.json({ ok: !cause, database: !database, slack: !slack, ...(cause && { cause }) }, cause ? 503 : 200);
  });
  app.get('/metrics', async (c) => {
    // The configured token needs no database, so a scrape can still tell that it is down.
    if (!hasBearer(c.env.incoming, deps.metricsToken())) await requireAdmin(deps, c.env.incoming);
    const backlog = await withDeadline(readBacklog(db, clock.now()), DATABASE_MS, () => new Error('late')).catch(
      () => null,
    );
    const servers = host
      .servers()
      .filter((server) => !['disabled', 'signed_out'].includes(server.health().state))
      .map((server) => ({ name: server.name, ready: server.health().state === 'ready' }));
    const standing = { slackConnected: !(await deps.slackFault()), configOk: deps.isConfigOk(), backlog, servers };
    const { type, text } = await metrics.render(standing);
    return c.body(text, 200, { 'content-type': type });
  });
  return app;
}

async function requireAdmin(deps: AuthDependencies, request: IncomingMessage): Promise<void> {
  const { role, scopes } = await authenticate(deps, request).catch((error: unknown) => {
    if (!(error instanceof HttpError) || !['no_token', 'invalid_token'].includes(error.code)) throw error;
    const message = `Send "Authorization: Bearer TOKEN", with the token under metrics.token in the config, or an admin's.`;
    throw new HttpError(401, error.code, message);
  });
  if (role !== 'admin') {
    throw new HttpError(403, 'admins_only', "Metrics need an admin's token, or the one under metrics.token.");
  }
  requireScopes(scopes, 'metrics');
}
