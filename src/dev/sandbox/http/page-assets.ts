import { readFile } from 'node:fs/promises';
import { type Exchange, HttpError } from './exchange.ts';

const runsFromSource = import.meta.url.endsWith('.ts');
const FOLDER = new URL(
  runsFromSource ? '../../../../dist/sandbox-page/' : '../../../../sandbox-page/',
  import.meta.url,
);

const CONTENT_TYPES = new Map([
  ['index.html', 'text/html; charset=utf-8'],
  ['main.js', 'text/javascript; charset=utf-8'],
  ['main.css', 'text/css; charset=utf-8'],
  ['icon.svg', 'image/svg+xml'],
]);

// Whatever a message holds, the browser runs no script from it and fetches nothing from elsewhere.
const POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

export async function servePageAsset({ response, name }: Exchange): Promise<void> {
  const file = name === '' || name.startsWith('archives/') ? 'index.html' : name;
  const contentType = CONTENT_TYPES.get(file);
  if (!contentType) throw new HttpError(404, 'There is nothing at this address.');
  const content = await readFile(new URL(file, FOLDER)).catch(() => {
    throw new HttpError(503, 'The page has not been built. Run `npm run build`.');
  });
  response.writeHead(200, {
    'content-type': contentType,
    'content-security-policy': POLICY,
    'cache-control': 'no-cache',
    'x-dns-prefetch-control': 'off',
  });
  response.end(content);
}
