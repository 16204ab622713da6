import { apiRoutes } from '../http/api/index.ts';
import { consoleRoutes } from '../http/console/index.ts';
import { healthRoutes } from '../http/health.ts';
import type { Routes } from '../http/listener.ts';
import { mcpRoutes } from '../http/mcp/index.ts';
import { metricsRoutes } from '../http/metrics.ts';
import type { HttpParts } from '../http/parts.ts';
import { storedDataRoutes } from '../http/stored-data.ts';
import type { Settings } from '../infra/config/settings.ts';
import type { Connection } from '../slack/connection.ts';
import type { Foundation } from './foundation.ts';

export function allRoutes(
  { env, database }: Settings,
  { metrics, live, database: { fault } }: Foundation,
  parts: HttpParts,
  connection: Connection,
): Routes {
  return {
    ...apiRoutes(parts),
    ...consoleRoutes(parts),
    ...healthRoutes(fault, connection.isConnected),
    ...mcpRoutes({ ...parts, publicUrl: env.ERRAND_PUBLIC_URL }),
    ...metricsRoutes(parts, {
      metrics,
      token: env.ERRAND_METRICS_TOKEN,
      standing: () => ({ slackConnected: connection.isConnected(), configOk: live.problem === null }),
    }),
    ...storedDataRoutes(parts, database),
    ...(connection.handleRequest && { 'POST /slack/events': connection.handleRequest }),
  };
}
