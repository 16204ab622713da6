import { type Context, Hono } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { Services } from '../../core/services.ts';
import { SIGN_IN_MINUTES } from '../../core/tasks/sign-ins.ts';
import type { TaskService } from '../../core/tasks/task-service.ts';
import { causeOf } from '../../core/tools/mcp/failures.ts';
import { shorten } from '../../core/wording/format.ts';
import { type Messages, messages } from '../../core/wording/index.ts';
import { hideSecrets } from '../../lib/text/secrets.ts';
import type { HttpApp, HttpEnv } from './app.ts';
import { escapeHtml, PAGE_STYLE_SOURCE, sendPage } from './console/pages.ts';

const COOKIE = 'errand_sign_in';
/** With a `form-action`, the browser would not follow the form's redirect to the authorization server. */
const POLICY = `default-src 'none'; style-src ${PAGE_STYLE_SOURCE}; base-uri 'none'; frame-ancestors 'none'`;

type Words = Messages['tools']['signIn'];

/** The pages through which a person signs in to an MCP server. */
export function signInRoutes({ tasks: { signIns }, log }: Pick<Services, 'log'> & { tasks: TaskService }): HttpApp {
  const app = new Hono<HttpEnv>();
  const spent = (c: Context): Response => say(c, 404, (t) => t.spent);
  const failed = (c: Context, error: unknown): Response => {
    const cause = shorten(hideSecrets(causeOf(error)), 500);
    log.warn({ server: c.req.param('server'), cause }, 'a sign-in failed');
    return say(c, 502, (t) => t.failed(cause));
  };
  app.use('/oauth/*', (c, next) => {
    c.header('content-security-policy', POLICY);
    c.header('referrer-policy', 'same-origin');
    return next();
  });

  // It names the link's owner before anything is spent, so a preview does no harm and nobody signs in for another unawares.
  app.get('/oauth/:server/start/:code', async (c) => {
    const { server, code } = c.req.param();
    const holder = await signIns.holderOf(server, code);
    if (!holder) return spent(c);
    const label = `${messages('en').tools.signIn.proceed} · ${messages('zh').tools.signIn.proceed}`;
    return say(c, 200, (t) => t.confirm(server, holder), `<form method="post"><p><button>${label}</button></p></form>`);
  });

  app.post('/oauth/:server/start/:code', async (c) => {
    const { server, code } = c.req.param();
    const base = new URL(signIns.baseOf(server));
    // Another site's form would skip the page above.
    if ((c.req.header('origin') ?? base.origin) !== base.origin) return spent(c);
    try {
      const begun = await signIns.begin(server, code);
      if (!begun) return spent(c);
      const terms = { path: base.pathname, maxAge: SIGN_IN_MINUTES * 60, secure: base.protocol === 'https:' };
      setCookie(c, COOKIE, begun.browserSecret, { ...terms, httpOnly: true, sameSite: 'Lax' });
      return c.redirect(begun.url.href, 303);
    } catch (error) {
      return failed(c, error);
    }
  });

  app.get('/oauth/:server/callback', async (c) => {
    const server = c.req.param('server');
    try {
      const isKept = await signIns.finish(server, new URL(c.req.url).searchParams, getCookie(c, COOKIE) ?? '');
      return isKept ? say(c, 200, (t) => t.finished(server)) : spent(c);
    } catch (error) {
      return failed(c, error);
    }
  });
  return app;
}

/** In both languages, since the reader may be anyone. */
function say(c: Context, status: ContentfulStatusCode, text: (t: Words) => string, more = ''): Response {
  const [en, zh] = [text(messages('en').tools.signIn), text(messages('zh').tools.signIn)];
  return sendPage(c, status, `<p>${escapeHtml(en)}</p><p lang="zh">${escapeHtml(zh)}</p>${more}`, 'Errand');
}
