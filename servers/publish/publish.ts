import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { messageOf, ToolRefusal } from '../../src/lib/errors.ts';
import { newId } from '../../src/lib/ids.ts';
import type { Publication } from '../drafts/contract/draft.ts';
import type { DraftArguments, DraftOutput } from '../drafts/contract/tools.ts';
import { markWithdrawn } from '../drafts/shared/publication-ledger.ts';
import type { Outlet } from '../drafts/shared/publish-once.ts';
import { publishOnce } from '../drafts/shared/publish-once.ts';
import { type DraftCall, openDraft, publicationsOf, refuse, withDraft } from '../drafts/shared/server.ts';
import { channelOutlet, withdrawPost } from './channel.ts';
import { messages } from './wording.ts';

export interface Outlets {
  folder: string;
  wakeOutbox(): void;
}

export async function publish(
  { folder, wakeOutbox }: Outlets,
  call: DraftCall,
  args: DraftArguments<'publish.publish'>,
): Promise<Publication> {
  const { draft, version, destination, language } = args;
  if (destination.kind === 'yuque') refuse('not_here');
  const outlet =
    destination.kind === 'folder'
      ? folderOutlet(folder)
      : await channelOutlet(call, { ...destination, draft, version }, messages(language), wakeOutbox);
  return publishOnce(call, args, outlet).finally(wakeOutbox);
}

export async function withdraw(
  { wakeOutbox }: Outlets,
  call: DraftCall,
  args: DraftArguments<'publish.withdraw'>,
): Promise<DraftOutput<'publish.withdraw'>> {
  const opened = await openDraft(call, args.draft);
  const publications = await publicationsOf(call.db, opened);
  const publication = publications.find(({ id }) => id === args.publication);
  if (publication?.status === 'withdrawn') return publication;
  if (publication?.status !== 'published') refuse('not_published');
  const { kind } = publication.destination;
  if (kind === 'yuque') refuse('not_here');
  if (kind === 'folder') await removeFile(publication.place);
  const leftOver =
    kind === 'channel' ? await withdrawPost(call, opened, publication, messages(args.language), wakeOutbox) : [];
  return {
    ...(await withDraft(call, args.draft, (trx, draft) => markWithdrawn(trx, call, draft, publication))),
    leftOver,
  };
}

function folderOutlet(folder: string): Outlet {
  return {
    reserve: (_trx, { slug }) => join(folder, `${slug}.md`),
    isOut: async ({ place, text }) => (await readFile(place, 'utf8').catch(() => null)) === text.markdown,
    put: ({ place, text }) => putFile(place, text.markdown),
  };
}

/** A reader of the folder sees the old file or the new one, never half. Returns its URL. */
async function putFile(path: string, markdown: string): Promise<string> {
  const partial = join(dirname(path), `.${newId()}.partial`);
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(partial, markdown, { flush: true });
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => {});
    throw new ToolRefusal('cannot_write', `The folder of publish.folder cannot be written: ${messageOf(error)}`);
  }
  return pathToFileURL(path).href;
}

function removeFile(path: string): Promise<void> {
  return rm(path, { force: true });
}
