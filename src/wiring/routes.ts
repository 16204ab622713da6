import { apiRoutes } from '../adapters/http/api/index.ts';
import { createApp, featureRoutes, type HttpApp, nodeHandler } from '../adapters/http/app.ts';
import { consoleRoutes } from '../adapters/http/console/index.ts';
import { localRoutes } from '../adapters/http/local.ts';
import { mcpRoutes } from '../adapters/http/mcp/index.ts';
import { monitoringRoutes } from '../adapters/http/monitoring.ts';
import { signInRoutes } from '../adapters/http/sign-in.ts';
import type { Connection } from '../adapters/slack/connection.ts';
import type { Settings } from '../core/config/settings.ts';
import { tableRulesOf } from '../core/features/define-feature.ts';
import { definitionsOf, type Registry } from '../core/features/registry.ts';
import type { TaskService } from '../core/tasks/task-service.ts';
import type { AllServices } from './services.ts';

export function buildHttpApp(
  { env, database, home }: Settings,
  { metrics, live, sources, database: { fault }, ...services }: AllServices,
  running: Pick<Registry, 'workflows' | 'hooks' | 'routes'> & { tasks: TaskService },
  connection: Connection,
): HttpApp {
  const deps = { ...services, ...running, home, tables: tableRulesOf(definitionsOf(sources)) };
  const monitoring = monitoringRoutes({
    ...deps,
    metrics,
    metricsToken: () => env.ERRAND_METRICS_TOKEN ?? deps.config().metrics.token,
    databaseFault: fault,
    slackFault: async () =>
      (await deps.tokenWatch.refusal(deps.client)) ?? (connection.isConnected() ? null : 'not connected'),
    isConfigOk: () => live.problem === null,
  });
  const app = createApp(deps.log)
    .route('/', apiRoutes(deps))
    .route('/', consoleRoutes(deps))
    .route('/', monitoring)
    .route('/', featureRoutes(running.routes))
    .route('/', mcpRoutes(deps, deps.tasks.intake, env.ERRAND_PUBLIC_URL))
    .route('/', signInRoutes(deps))
    .route('/', localRoutes({ ...deps, logins: deps.servers.logins }, home, database));
  if (connection.handleRequest) app.post('/slack/events', nodeHandler(connection.handleRequest));
  return app;
}
