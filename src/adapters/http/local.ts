import { pipeline } from 'node:stream/promises';
import { Hono } from 'hono';
import { z } from 'zod';
import { type DatabaseSettings, describeDatabase } from '../../core/config/settings.ts';
import type { TableRules } from '../../core/data/table-rules.ts';
import { Refusal } from '../../core/errors.ts';
import { readTrouble } from '../../core/outbox/delivery-trouble.ts';
import type { Services } from '../../core/services.ts';
import { type LoginStore, SHARED } from '../../core/tools/mcp/oauth/store.ts';
import { SetupError } from '../../lib/errors.ts';
import { type HttpApp, type HttpEnv, nodeHandler } from './app.ts';
import { requireLocalKey, type TokenCheck } from './authenticate.ts';
import { readJson } from './body.ts';
import { HttpError } from './errors.ts';
import { manageTokens } from './manage-tokens.ts';

const erasureSchema = z.object({ person: z.string(), dryRun: z.boolean() });
/** A call of the bot's `LoginStore`. People's own logins are out of its reach. */
const loginCallSchema = z.object({
  method: z.enum([
    'read',
    'write',
    'update',
    'remove',
    'claim',
    'release',
    'noteTools',
    'notedTools',
    'countUnderOtherKey',
  ]),
  id: z.object({ server: z.string().regex(/^[\w-]+$/), person: z.literal(SHARED), boundTo: z.string() }),
  rest: z.array(z.unknown()),
});

/** How commands such as `errand token`, `export`, `erase`, `login` and `doctor` reach a database that the bot holds. */
export function localRoutes(
  deps: TokenCheck & Pick<Services, 'config'> & { tables: TableRules[]; logins: LoginStore },
  home: string,
  database: DatabaseSettings,
): HttpApp {
  const { db, clock, tables } = deps;
  const app = new Hono<HttpEnv>();
  app.use('/local/*', (c, next) => {
    requireLocalKey(home, c.env.incoming);
    return next();
  });
  app.get('/local/ping', (c) => c.json({ errand: true }));
  app.get('/local/database', (c) => c.json({ name: describeDatabase(database) }));
  app.get('/local/trouble', async (c) => c.json(await readTrouble(db)));
  app.get(
    '/local/export',
    nodeHandler(async (request, response) => {
      const { exportOf } = await import('../backup/write-export.ts');
      const sandbox = request.url?.endsWith('?sandbox') ?? false;
      response.writeHead(200, { 'content-type': 'application/x-ndjson' });
      await pipeline(exportOf({ db, embedded: database.kind === 'embedded' }, { sandbox, home }), response);
    }),
  );
  app.post('/local/erase', async (c) => {
    const { data: erasure } = erasureSchema.safeParse(await readJson(c.req, 1));
    if (!erasure) throw new HttpError(400, 'bad_request', 'Send {person, dryRun}.');
    const { erasePerson } = await import('../../core/data/erase.ts');
    const report = await erasePerson(db, tables, erasure, clock.now()).catch((error: unknown) => {
      throw error instanceof SetupError ? new HttpError(400, 'refused', error.message) : error;
    });
    return c.json(report);
  });
  app.post('/local/tokens', async (c) => {
    const tokens = await manageTokens(deps, await readJson(c.req)).catch((error: unknown) => {
      throw error instanceof Refusal ? new HttpError(400, 'refused', error.message) : error;
    });
    return c.json(tokens);
  });
  app.post('/local/logins', async (c) => {
    const { data: call } = loginCallSchema.safeParse(await readJson(c.req));
    if (!call) throw new HttpError(400, 'bad_request', 'Send {method, id, rest}.');
    return c.json({ result: await Reflect.apply(deps.logins[call.method], deps.logins, [call.id, ...call.rest]) });
  });
  return app;
}
