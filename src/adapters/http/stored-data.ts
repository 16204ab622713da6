import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { type DatabaseSettings, describeDatabase } from '../../core/config/settings.ts';
import { readTrouble } from '../../core/outbox/delivery-trouble.ts';
import { SetupError } from '../../lib/errors.ts';
import { HttpError, type Routes, sendJson } from './listener.ts';
import { localOnly } from './local-only.ts';
import type { HttpParts } from './parts.ts';
import { readJson } from './read-json.ts';

const erasureSchema = z.object({ person: z.string(), dryRun: z.boolean() });

/** How `errand export`, `erase` and `doctor` reach a database that the bot holds. */
export function storedDataRoutes(
  { db, clock, home, tables }: Pick<HttpParts, 'db' | 'clock' | 'home' | 'tables'>,
  database: DatabaseSettings,
): Routes {
  return {
    'GET /local/database': localOnly(home, (_request, response) =>
      sendJson(response, 200, { name: describeDatabase(database) }),
    ),
    'GET /local/trouble': localOnly(home, async (_request, response) => sendJson(response, 200, await readTrouble(db))),
    'GET /local/export': localOnly(home, async (request, response) => {
      const { exportOf } = await import('../backup/write-export.ts');
      const sandbox = request.url?.endsWith('?sandbox') ?? false;
      response.writeHead(200, { 'content-type': 'application/x-ndjson' });
      await pipeline(exportOf({ db, embedded: database.kind === 'embedded' }, { sandbox, home }), response);
    }),
    'POST /local/erase': localOnly(home, async (request, response) => {
      const { data: erasure } = erasureSchema.safeParse(await readJson(request, 1));
      if (!erasure) throw new HttpError(400, 'bad_request', 'Send {person, dryRun}.');
      const { erasePerson } = await import('../../core/data/erase.ts');
      const report = await erasePerson(db, tables, erasure, clock.now()).catch((error: unknown) => {
        throw error instanceof SetupError ? new HttpError(400, 'refused', error.message) : error;
      });
      sendJson(response, 200, report);
    }),
  };
}
