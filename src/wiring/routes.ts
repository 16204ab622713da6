import { apiRoutes } from '../adapters/http/api/index.ts';
import { consoleRoutes } from '../adapters/http/console/index.ts';
import { healthRoutes } from '../adapters/http/health.ts';
import type { Routes } from '../adapters/http/listener.ts';
import { mcpRoutes } from '../adapters/http/mcp/index.ts';
import { metricsRoutes } from '../adapters/http/metrics.ts';
import type { HttpParts } from '../adapters/http/parts.ts';
import { storedDataRoutes } from '../adapters/http/stored-data.ts';
import type { Connection } from '../adapters/slack/connection.ts';
import type { Settings } from '../core/config/settings.ts';
import type { AllServices } from './services.ts';

export function allRoutes(
  { env, database }: Settings,
  { metrics, live, database: { fault } }: AllServices,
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
