import { apiRoutes } from '../adapters/http/api/index.ts';
import { createApp, type HttpApp, nodeHandler } from '../adapters/http/app.ts';
import { consoleRoutes } from '../adapters/http/console/index.ts';
import { localRoutes } from '../adapters/http/local.ts';
import { mcpRoutes } from '../adapters/http/mcp/index.ts';
import { monitoringRoutes } from '../adapters/http/monitoring.ts';
import type { Connection } from '../adapters/slack/connection.ts';
import type { Settings } from '../core/config/settings.ts';
import type { Parts } from '../core/services.ts';
import type { Desk } from '../core/tasks/task-service.ts';
import type { Hook } from '../core/types/hook.ts';
import type { Foundation } from './foundation.ts';

export function buildHttpApp(
  { env, database, home }: Settings,
  { log, metrics, live, installation, database: { fault } }: Foundation,
  services: Parts & { desk: Desk; hooks: Hook[] },
  connection: Connection,
): HttpApp {
  const deps = { ...services, workspace: installation.workspace, home };
  const monitoring = monitoringRoutes({
    ...deps,
    metrics,
    metricsToken: () => env.ERRAND_METRICS_TOKEN ?? deps.config().metrics.token,
    databaseFault: fault,
    isSlackConnected: connection.isConnected,
    isConfigOk: () => live.problem === null,
  });
  const app = createApp(log)
    .route('/', apiRoutes(deps))
    .route('/', consoleRoutes(deps))
    .route('/', monitoring)
    .route('/', mcpRoutes(deps, deps.desk.intake, env.ERRAND_PUBLIC_URL))
    .route('/', localRoutes(deps, home, database));
  if (connection.handleRequest) app.post('/slack/events', nodeHandler(connection.handleRequest));
  return app;
}
