import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { Context, MiddlewareHandler } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { messages } from '../../../features/console/wording.ts';
import { HttpError } from '../errors.ts';

const runsFromSource = import.meta.url.endsWith('.ts');
const FOLDER = new URL(
  runsFromSource ? '../../../../dist/console-page/' : '../../../../console-page/',
  import.meta.url,
);

const HTML = 'text/html; charset=utf-8';
const CONTENT_TYPES = new Map([
  ['index.html', HTML],
  ['main.js', 'text/javascript; charset=utf-8'],
  ['main.css', 'text/css; charset=utf-8'],
  ['icon.svg', 'image/svg+xml'],
]);

// Inline, because the stylesheet is served only with a session.
const SIGN_IN_STYLE = `:root{color-scheme:light dark;font:16px/1.55 system-ui,sans-serif;background:light-dark(#f5f6f8,#101518)}
main{max-width:27rem;margin:16vh auto 0;padding:1.5rem 2rem;border-radius:12px;border:1px solid #8884;background:light-dark(#fff,#181f23)}
h1{font-size:1.25rem}p[lang=zh]{opacity:.7}a{color:light-dark(#0b7a62,#4fd1ae)}
button{font:inherit;padding:.5rem 1rem;border:0;border-radius:8px;color:#fff;background:#0b7a62;cursor:pointer}`;

export const PAGE_STYLE_SOURCE = `'sha256-${createHash('sha256').update(SIGN_IN_STYLE).digest('base64')}'`;

// A task's text is untrusted, so the page may not parse it as HTML, run other scripts or fetch from other origins.
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  `style-src 'self' ${PAGE_STYLE_SOURCE}`,
  "img-src 'self'",
  "connect-src 'self'",
  "form-action 'self'",
  "base-uri 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join('; ');

export const securityHeaders: MiddlewareHandler = (c, next) => {
  c.header('content-security-policy', POLICY);
  c.header('referrer-policy', 'same-origin');
  c.header('cross-origin-resource-policy', 'same-origin');
  return next();
};

export async function sendAsset(c: Context, name: string): Promise<Response> {
  const type = CONTENT_TYPES.get(name);
  if (!type) throw new HttpError(404, 'not_found', 'There is nothing at this address.');
  const content = await readFile(new URL(name, FOLDER)).catch(() => {
    throw new HttpError(503, 'not_built', 'The page has not been built. Run `npm run build`.');
  });
  return c.body(content, 200, { 'content-type': type });
}

/** A fixed page for someone who is not signed in. Their language is not known, so it has both. */
export function sendSignInPage(c: Context, notice: 'signedOut' | 'spent' | 'barred' | 'ready'): Response {
  const [en, zh] = [messages('en').console, messages('zh').console];
  const notices = {
    signedOut: { status: 401, action: '' },
    barred: { status: 403, action: '' },
    spent: { status: 401, action: `<p><a href="../../console">${en.door.alreadyIn} · ${zh.door.alreadyIn}</a></p>` },
    ready: { status: 200, action: `<form method="post"><p><button>${en.open} · ${zh.open}</button></p></form>` },
  } as const;
  const { status, action } = notices[notice];
  return sendPage(c, status, `<p>${en.door[notice]}</p><p lang="zh">${zh.door[notice]}</p>${action}`);
}

/** Why someone who is signed in cannot be served just now. */
export function sendErrorPage(c: Context, { status, message }: HttpError): Response {
  return sendPage(c, status, `<p>${escapeHtml(message)}</p>`);
}

export function escapeHtml(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
}

export function sendPage(
  c: Context,
  status: ContentfulStatusCode,
  html: string,
  title = messages('en').console.door.title,
): Response {
  const page = `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title><style>${SIGN_IN_STYLE}</style>
<main><h1>${title}</h1>${html}</main></html>`;
  return c.body(page, status, { 'content-type': HTML });
}
