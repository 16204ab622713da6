import { type Context, Hono } from 'hono';
import { compress } from 'hono/compress';
import { z } from 'zod';
import type { Viewer } from '../../../console/contract.ts';
import { workflowsUpTo } from '../../../core/types/workflow.ts';
import { savedEvals } from '../../../dev/evals/saved.ts';
import { endSession } from '../../../features/console/keys.ts';
import type { ApiDependencies } from '../api/caller.ts';
import type { HttpApp, HttpEnv } from '../app.ts';
import { refuseForeignOrigin } from '../authenticate.ts';
import { readJson } from '../body.ts';
import { HttpError } from '../errors.ts';
import { changeDraft, DRAFT_CHANGES } from './change-draft.ts';
import { draftOf, listDrafts, readDraft, readVersion } from './drafts.ts';
import { checked } from './errors.ts';
import { securityHeaders, sendAsset, sendErrorPage, sendSignInPage } from './pages.ts';
import { checkDraft, DRAFT_STEPS, takeStep } from './publish-draft.ts';
import { type RegistryDependencies, readRegistry } from './registry.ts';
import { consolePath, enter, type Session, type SessionDependencies, sessionOf, setCookie } from './session.ts';
import { statsOf } from './stats/index.ts';
import { lastDays } from './stats/period.ts';
import { actOnTask, listTasks, readTask, taskOf } from './tasks.ts';

const MAX_BODY_MEGABYTES = 1;

const periodSchema = z.object({ days: z.coerce.number().int().min(1).max(90).default(30) });

type ConsoleDependencies = SessionDependencies & RegistryDependencies & ApiDependencies;
type ConsoleEnv = HttpEnv & { Variables: { session: Session; body: unknown } };

export function consoleRoutes(deps: ConsoleDependencies): HttpApp {
  const app = new Hono<HttpEnv>();
  app.use('/console/*', securityHeaders);
  app.on('GET', ['/console', '/console/'], async (c) => {
    try {
      await sessionOf(deps, c.env.incoming);
    } catch (error) {
      if (!(error instanceof HttpError)) throw error;
      if (error.status === 503) return sendErrorPage(c, error);
      return sendSignInPage(c, error.status === 401 ? 'signedOut' : 'barred');
    }
    // The page's links are relative, so a trailing slash would break them.
    return c.req.path === '/console' ? sendAsset(c, 'index.html') : c.redirect(consolePath(deps.publicUrl()), 303);
  });
  app.on(['GET', 'POST'], '/console/enter/:code', (c) => enter(c, deps, c.req.param('code')));
  app.get('/console/assets/:name', compress(), async (c) => {
    await sessionOf(deps, c.env.incoming);
    return sendAsset(c, c.req.param('name'));
  });
  return app.route('/console/api', consoleApi(deps));
}

/** The JSON routes that the page calls. Each needs a session. */
function consoleApi(deps: ConsoleDependencies): Hono<ConsoleEnv> {
  const { db, clock, chat, tasks, home, publicUrl } = deps;
  const hidden = workflowsUpTo(deps.workflows, 'background');
  const app = new Hono<ConsoleEnv>();
  app.use(async (c, next) => {
    c.set('session', await sessionOf(deps, c.env.incoming));
    if (c.req.method === 'POST') c.set('body', await readSameOriginJson(c, publicUrl()));
    await next();
  });

  app.get('/me', async (c) => {
    const { who, scope } = c.var.session;
    const { name, zone, language } = await tasks.people.load(who);
    return c.json({ name, zone, language, admin: scope.person === null } satisfies Viewer);
  });
  app.post('/sign-out', async (c) => {
    await endSession(db, c.var.session.secret);
    setCookie(c, publicUrl(), null);
    return c.json({});
  });
  app.get('/stats', async (c) => {
    const { who, scope } = c.var.session;
    const { days } = checked(periodSchema, c.req.query());
    return c.json(await statsOf(db, scope, lastDays(days, clock.now(), (await tasks.people.load(who)).zone), hidden));
  });
  app.get('/registry', async (c) => c.json(await readRegistry(deps, c.var.session)));
  app.get('/evals', async (c) => c.json(await savedEvals(home)));

  app.get('/tasks', async (c) => c.json(await listTasks(db, c.var.session.scope, hidden, c.req.query())));
  app.get('/tasks/:id', async (c) =>
    c.json(await readTask(db, await taskOf(db, c.var.session.scope, c.req.param('id')))),
  );
  for (const kind of ['cancel', 'retry'] as const) {
    app.post(`/tasks/:id/${kind}`, async (c) => {
      const { who, scope } = c.var.session;
      await actOnTask(tasks, who, kind, (await taskOf(db, scope, c.req.param('id'))).id);
      return c.json({});
    });
  }

  app.get('/drafts', async (c) => c.json(await listDrafts(db, c.var.session.scope, c.req.query())));
  app.get('/drafts/:number', async (c) => {
    const { who, scope } = c.var.session;
    const draft = await draftOf(db, scope, c.req.param('number'));
    return c.json({ ...(await readDraft(db, chat, who, draft)), check: await checkDraft(deps, who, draft) });
  });
  app.get('/drafts/:number/versions/:version', async (c) =>
    c.json(await readVersion(db, c.var.session.scope, c.req.param(), c.req.query())),
  );
  for (const [name, { workflow, tool, schema }] of Object.entries(DRAFT_CHANGES)) {
    app.post(`/drafts/:number/${name}`, async (c) => {
      const { who, scope } = c.var.session;
      const { number } = await draftOf(db, scope, c.req.param('number'));
      const input = { draft: number, ...checked<object>(schema, c.var.body) };
      return c.json(await changeDraft(db, tasks.intake, who, { workflow, tool, input }));
    });
  }
  for (const [name, operation] of Object.entries(DRAFT_STEPS)) {
    app.post(`/drafts/:number/${name}`, async (c) => {
      const { who, scope } = c.var.session;
      const { number } = await draftOf(db, scope, c.req.param('number'));
      return c.json(await takeStep(deps, c, operation, { who, number, body: c.var.body }));
    });
  }
  return app;
}

/** Guards against CSRF. Another site's page can send JSON only after a CORS preflight, which Errand never allows. */
async function readSameOriginJson({ req, env }: Context<ConsoleEnv>, publicUrl: string): Promise<unknown> {
  refuseForeignOrigin(env.incoming, publicUrl);
  if (!/^application\/json\b/i.test(req.header('content-type') ?? '')) {
    throw new HttpError(403, 'not_json', 'Send the request as application/json.');
  }
  return req.header('content-length') === '0' ? {} : readJson(req, MAX_BODY_MEGABYTES);
}
