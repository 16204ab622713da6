import { createHash } from 'node:crypto';
import { createReadStream, existsSync, statSync } from 'node:fs';
import { appendFile, mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { sql } from 'kysely';
import type { Db } from '../../core/database/schema.ts';
import { folderPublications } from '../../features/drafts/store/tables.ts';
import { SetupError } from '../../lib/errors.ts';
import { newId } from '../../lib/ids.ts';
import { ELSEWHERE, type FileHeading, isSafeName } from './format.ts';

export interface Folders {
  home: string;
  /** `publish.folder`, if the config here sets it. */
  publish?: string;
}

/**
 * Restores an export's files, and only into the data folder or `publish.folder`. Each is first written under another
 * name beside its target, so that all which can fail is done before the database commits.
 */
export class FileRestore {
  readonly #folders: Folders;
  /** The partial file for each target. */
  readonly #staged = new Map<string, string>();
  /** Where each file is to be, by where it was. */
  readonly #targets = new Map<string, string>();
  readonly #madeFolders: string[] = [];
  #current: string | null = null;

  constructor(folders: Folders) {
    this.#folders = folders;
  }

  async begin({ file, place }: FileHeading): Promise<void> {
    const { home, publish } = this.#folders;
    const isInHome = !file.startsWith(`${ELSEWHERE}/`);
    this.#current = null;
    // It is still where it was published, in a folder that this command was not told of.
    if (!isInHome && !publish && existsSync(place)) return;
    const target = isInHome ? join(home, file) : join(publish ?? join(home, 'published'), basename(file));
    const made = await mkdir(dirname(target), { recursive: true });
    if (made) this.#madeFolders.push(made);
    this.#current = this.#staged.get(target) ?? join(dirname(target), `.${newId()}.partial`);
    this.#staged.set(target, this.#current);
    this.#targets.set(place, target);
    await writeFile(this.#current, '');
  }

  async append(bytes: Uint8Array): Promise<void> {
    if (this.#current) await appendFile(this.#current, bytes, { flush: true });
  }

  /** Points the publications at their files, so that withdrawing one removes the right file. */
  async reconcile(trx: Db, replace: boolean): Promise<void> {
    await this.#rebuildMissing(trx);
    for (const [target, partial] of this.#staged) {
      if (!existsSync(target)) continue;
      if (!statSync(target).isFile()) throw new SetupError(`${target} is not a file. Move it out of the way.`);
      if (!replace && (await digestOf(target)) !== (await digestOf(partial))) {
        throw new SetupError(`${target} differs from the file in the export. Move it, or add --replace.`);
      }
    }
    for (const [place, target] of this.#targets) {
      if (place === target) continue;
      const url = sql<string | null>`case when url is not null then ${pathToFileURL(target).href}::text end`;
      await trx.updateTable('publications').set({ place: target, url }).where('place', '=', place).execute();
    }
  }

  /** Returns the files' paths. */
  async commit(): Promise<string[]> {
    for (const [target, partial] of this.#staged) await rename(partial, target);
    return [...this.#staged.keys()];
  }

  async discard(): Promise<void> {
    for (const path of [...this.#staged.values(), ...this.#madeFolders])
      await rm(path, { recursive: true, force: true });
  }

  /** Format 1 holds no files, nor does an export made away from the folder. The version that went out is in its rows. */
  async #rebuildMissing(trx: Db): Promise<void> {
    const published = folderPublications(trx).where('publications.status', '=', 'published');
    for (const { place } of await published.execute()) {
      const file = `${ELSEWHERE}/${basename(place)}`;
      if (this.#targets.has(place) || existsSync(place) || !isSafeName(file)) continue;
      const { markdown } = await published
        .innerJoin('draftVersions as text', (join) =>
          join
            .onRef('text.workspace', '=', 'publications.workspace')
            .onRef('text.draft', '=', 'publications.draft')
            .onRef('text.version', '=', 'publications.version'),
        )
        .select('text.markdown')
        .where('publications.place', '=', place)
        .executeTakeFirstOrThrow();
      await this.begin({ file, place });
      await this.append(Buffer.from(markdown));
    }
  }
}

async function digestOf(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest('hex');
}
