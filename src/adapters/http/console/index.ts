import { Hono } from 'hono';
import type { HttpApp, HttpEnv } from '../app.ts';
import { HttpError } from '../errors.ts';
import { type ConsoleDependencies, consoleApi } from './api.ts';
import { securityHeaders, sendAsset, sendErrorPage, sendSignInPage } from './pages.ts';
import { consolePath, enter, sessionOf } from './session.ts';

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
  app.get('/console/assets/:name', async (c) => {
    await sessionOf(deps, c.env.incoming);
    return sendAsset(c, c.req.param('name'));
  });
  return app.route('/console/api', consoleApi(deps));
}
