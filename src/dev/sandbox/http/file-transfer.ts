import { pictureType } from '../content/pictures.ts';
import { APP } from '../identity.ts';
import type { Workspace } from '../workspace.ts';
import { bearerToken, type Exchange, HttpError, readBody } from './exchange.ts';

/** An upload URL takes the bytes bare or as the one file of a multipart form. */
export async function receiveUpload({ request, response, name }: Exchange, { files }: Workspace): Promise<void> {
  const upload = files.uploads.get(name);
  if (!upload) throw new HttpError(404, 'There is no such upload.');
  const body = await readBody(request);
  const contentType = request.headers['content-type'] ?? '';
  upload.content = contentType.startsWith('multipart/form-data') ? await filePartOf(body, contentType) : body;
  response.end(`OK - ${upload.content.length}`);
}

export function sendPrivateFile(exchange: Exchange, workspace: Workspace): void {
  if (bearerToken(exchange.request) !== APP.botToken) throw new HttpError(403, 'A private URL needs the bot token.');
  sendFile(exchange, workspace);
}

/** Always as a download, so that an uploaded page never runs in the sandbox's origin. */
export function sendFile({ response, name }: Exchange, { files }: Workspace): void {
  const file = files.get(name);
  if (!file) throw new HttpError(404, 'There is no such file.');
  const filename = encodeURIComponent(file.name.toWellFormed()).replaceAll("'", '%27');
  response.setHeader('content-type', pictureType(file.name) ?? 'application/octet-stream');
  response.setHeader('content-disposition', `attachment; filename*=UTF-8''${filename}`);
  response.end(files.content(file.id));
}

async function filePartOf(body: Buffer<ArrayBuffer>, contentType: string): Promise<Buffer> {
  const form = await new Response(body, { headers: { 'content-type': contentType } }).formData();
  const part = [...form.values()].find((value) => typeof value !== 'string');
  if (!part) throw new HttpError(400, 'The form holds no file.');
  return Buffer.from(await part.arrayBuffer());
}
