import { timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Metrics } from '../../core/traces/metrics.ts';
import type { Standing } from '../../core/traces/prometheus.ts';
import { withDeadline } from '../../lib/async/deadline.ts';
import { hashOf } from '../../lib/ids.ts';
import { authenticate, bearerOf, requireScopes } from './authenticate.ts';
import { readBacklog } from './backlog.ts';
import { HttpError, type Routes } from './listener.ts';
import type { HttpParts } from './parts.ts';

const DATABASE_MS = 2000;

export interface MetricsSources {
  metrics: Metrics;
  /** ERRAND_METRICS_TOKEN */
  token: string | undefined;
  standing(): Pick<Standing, 'slackConnected' | 'configOk'>;
}

export function metricsRoutes(parts: HttpParts, sources: MetricsSources): Routes {
  const { db, clock, host } = parts;
  return {
    'GET /metrics': async (request, response) => {
      // The configured token needs no database, so a scrape can still tell that it is down.
      if (!carries(request, sources.token ?? parts.config().metrics.token)) await requireAdmin(parts, request);
      const backlog = await withDeadline(readBacklog(db, clock.now()), DATABASE_MS, () => new Error('late')).catch(
        () => null,
      );
      const servers = host
        .servers()
        .filter((server) => server.health().state !== 'disabled')
        .map((server) => ({ name: server.name, ready: server.health().state === 'ready' }));
      const { type, text } = await sources.metrics.render({ ...sources.standing(), backlog, servers });
      response.writeHead(200, { 'content-type': type, 'cache-control': 'no-store' }).end(text);
    },
  };
}

function carries(request: IncomingMessage, token: string | undefined): boolean {
  return token !== undefined && timingSafeEqual(Buffer.from(hashOf(token)), Buffer.from(hashOf(bearerOf(request))));
}

async function requireAdmin(parts: HttpParts, request: IncomingMessage): Promise<void> {
  const { role, scopes } = await authenticate(parts, request);
  if (role !== 'admin') {
    throw new HttpError(403, 'admins_only', "Metrics need an admin's token, or the one under metrics.token.");
  }
  requireScopes(scopes, 'metrics');
}
