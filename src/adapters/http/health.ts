import type { Database } from '../../core/database/index.ts';
import { type Routes, sendJson } from './listener.ts';

/** `/healthz` says that the process is alive; `/readyz`, that a request made now would be served. */
export function healthRoutes(databaseFault: Database['fault'], slackIsConnected: () => boolean): Routes {
  return {
    'GET /healthz': (_request, response) => sendJson(response, 200, { ok: true }),
    'GET /readyz': async (_request, response) => {
      const cause = await databaseFault();
      const slack = slackIsConnected();
      const ok = cause === null && slack;
      sendJson(response, ok ? 200 : 503, { ok, database: cause === null, slack, ...(cause && { cause }) });
    },
  };
}
