import type { Source } from '../../../servers/drafts/contract/draft.ts';
import { type Config, Refusal, type StepContext, ToolError, type Upload } from '../../index.ts';
import { messageOf } from '../../lib/errors.ts';
import type { Language } from '../../lib/text/language.ts';
import { hideSecrets } from '../../lib/text/secrets.ts';
import { attempt } from './attempt.ts';
import type { Picks } from './language/document-picks.ts';
import { messages } from './wording.ts';

const MAX_DOCUMENTS = 12;
/** Shared among the documents, so that they fit into one request to a model. */
const MAX_CHARACTERS = 60_000;

export interface Material {
  documents: (Source & { text: string })[];
  /** What was not read, or not wholly, and why. */
  gaps: string[];
}

export interface Chosen extends Picks {
  files: Upload[];
}

interface Page {
  text: string;
  pages: number;
  title?: string | null;
  url?: string;
}

interface Readable {
  name: string;
  read(page: number): Promise<Page>;
}

/** The uploads, files, folders and pages that the person chose. */
export async function readMaterial(
  task: StepContext,
  config: Config,
  chosen: Chosen,
  language: Language,
): Promise<Material> {
  const t = messages(language).documents.material;
  const material: Material = { documents: [], gaps: [] };
  const paged = (tool: string, args: object, missing: string | false) => async (page: number) => {
    if (missing) throw new Refusal(missing);
    const { output } = await task.call(tool, { ...args, page });
    return { text: '', pages: 1, ...output } as Page;
  };
  const paths = config.files ? await withFoldersOpened(task, chosen.paths) : chosen.paths;
  const all: Readable[] = [
    ...chosen.files.map((file) => ({
      name: file.name,
      read: async () => ({ text: await readUpload(task, file, language, 2 * MAX_CHARACTERS), pages: 1 }),
    })),
    ...chosen.pages.map((url) => ({
      name: url,
      read: paged('web.fetch', { url }, !config.web?.allow.length && t.noWeb),
    })),
    ...paths.map((path) => ({ name: path, read: paged('files.read', { path }, !config.files && t.noFiles) })),
  ];
  const taken = all.slice(0, MAX_DOCUMENTS);
  let left = MAX_CHARACTERS;
  for (const [at, { name, read }] of taken.entries()) {
    const share = Math.floor(left / (taken.length - at));
    const result = await attempt(() => readPages(read, share));
    if ('cause' in result || result.value.text.trim() === '') {
      material.gaps.push(withoutLinks(t.unread(name, 'cause' in result ? result.cause : t.empty)));
      continue;
    }
    const { title, url, text, cut } = result.value;
    left -= text.length;
    material.documents.push({ title: title?.trim() || name, url, text });
    if (cut) material.gaps.push(t.cut(title?.trim() || name));
  }
  if (all.length > taken.length) material.gaps.push(t.tooMany(all.length - taken.length, MAX_DOCUMENTS));
  return material;
}

async function readPages(read: Readable['read'], limit: number): Promise<Page & { cut: boolean }> {
  const first = await read(1);
  let { text } = first;
  let page = 1;
  while (page < first.pages && text.length < limit) text += (await read(++page)).text;
  const cut = page < first.pages || text.length > limit;
  return { ...first, text: hideSecrets(text).slice(0, limit).toWellFormed(), cut };
}

/** A folder stands for the files right in it. A path that cannot be listed is left for the read to explain. */
async function withFoldersOpened(task: StepContext, paths: string[]): Promise<string[]> {
  const files: string[] = [];
  for (const path of paths.slice(0, MAX_DOCUMENTS)) {
    const listing = /\.\w{1,8}$/.test(path) ? null : await attempt(() => task.call('files.list', { path }));
    const entries = (listing && 'value' in listing && listing.value.output?.entries) || [];
    const inside = (entries as { path: string; kind: string }[]).filter(({ kind }) => kind === 'file');
    const named = inside.map((entry) => `${path.replace(/\/$/, '')}/${entry.path.split(/[\\/]/).at(-1)}`);
    files.push(...(named.length > 0 ? named : [path]));
  }
  return [...new Set([...files, ...paths.slice(MAX_DOCUMENTS)])];
}

/** Files that hold the topic's very words. */
export async function searchFiles(task: StepContext, topic: string): Promise<string[]> {
  try {
    const { output } = await task.call('files.search', { content: topic });
    return [...new Set(((output?.hits ?? []) as { path: string }[]).map(({ path }) => path))];
  } catch (error) {
    if (error instanceof ToolError) return [];
    throw error;
  }
}

/** A page that was not read must not become a link that the draft may cite. */
function withoutLinks(text: string): string {
  return text.replace(/\bhttps?:\/\/(?:www\.)?|\bwww\./gi, '');
}

/** By the numbers that cite them. */
export function byCitation({ documents }: Material, first = 1): Record<string, string> {
  return Object.fromEntries(documents.map(({ title, text }, at) => [`[${first + at}] ${title}`, text]));
}

const MAX_MEGABYTES = 20;
const MAX_BYTES = MAX_MEGABYTES * 1_000_000;

/** The text of a text, PDF or DOCX file that was sent with the request. It may stop once it is longer than `limit`. */
async function readUpload(task: StepContext, file: Upload, language: Language, limit: number): Promise<string> {
  const t = messages(language).documents.material;
  task.markReadOutside();
  if (file.size > MAX_BYTES) throw new Refusal(t.tooLarge(MAX_MEGABYTES));
  const download = async (): Promise<Uint8Array> => {
    const bytes = await task.chat.download(file, MAX_BYTES).catch((error) => {
      throw new Refusal(messageOf(error));
    });
    if (!bytes) throw new Refusal(t.tooLarge(MAX_MEGABYTES));
    return bytes;
  };
  const { withDocument } = await import('../../lib/documents/read-bytes.ts');
  return withDocument({ name: file.name, size: file.size, load: download }, async ({ pieces }) => {
    let text = '';
    for await (const piece of pieces) {
      text += piece;
      if (text.length > limit) break;
    }
    return text;
  }).catch((error) => {
    throw error instanceof Refusal ? error : new Refusal(t.unreadable(messageOf(error)));
  });
}
