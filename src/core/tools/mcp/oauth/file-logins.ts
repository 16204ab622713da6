import { randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessGone } from '../../../../lib/errors.ts';
import { fingerprint } from '../../../../lib/ids.ts';
import { type Grant, type LoginId, type LoginStore, SHARED, type StoredLogin } from './store.ts';

/** Where a shared login waits until there is a database to take it over. Release 0.1.0 kept them all here. */
export class FileLogins implements LoginStore {
  readonly #folder: string;

  constructor(home: string) {
    this.#folder = join(home, 'oauth');
  }

  async servers(): Promise<string[]> {
    const names = (await readdir(this.#folder).catch(unlessGone)) ?? [];
    return names.flatMap((name) => /^([\w-]+)\.json$/.exec(name)?.[1] ?? []);
  }

  async find(server: string): Promise<{ id: LoginId; grant: Grant; savedAt: Date } | null> {
    try {
      const { mtime } = await stat(this.#path(server));
      const { boundTo, ...grant } = Object(JSON.parse(await readFile(this.#path(server), 'utf8')));
      return typeof boundTo === 'string' ? { id: { server, person: SHARED, boundTo }, grant, savedAt: mtime } : null;
    } catch (error) {
      // A new login mends a damaged file.
      return error instanceof SyntaxError ? null : unlessGone(error as Error);
    }
  }

  async read({ server, person, boundTo }: LoginId): Promise<StoredLogin> {
    const found = person === SHARED ? await this.find(server) : null;
    if (found?.id.boundTo !== boundTo) return { grant: {}, revision: null };
    return { grant: found.grant, revision: fingerprint(found.grant) };
  }

  /** Synced and then renamed, since the refresh token before it may be spent. */
  async write({ server, boundTo }: LoginId, grant: Grant): Promise<void> {
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    const draft = `${this.#path(server)}.${randomUUID()}`;
    await writeFile(draft, JSON.stringify({ boundTo, ...grant }), { flag: 'wx', mode: 0o600, flush: true });
    await rename(draft, this.#path(server));
  }

  async update(id: LoginId, revision: string, grant: Grant): Promise<void> {
    if ((await this.read(id)).revision === revision) await this.write(id, grant);
  }

  remove({ server }: LoginId): Promise<void> {
    return rm(this.#path(server), { force: true });
  }

  // Only a command uses these files, for a moment and on its own.
  claim = async (): Promise<boolean> => true;
  release = async (): Promise<void> => {};
  noteTools = async (): Promise<void> => {};
  notedTools = async (): Promise<[]> => [];
  countUnderOtherKey = async (): Promise<number> => 0;

  #path(server: string): string {
    return join(this.#folder, `${server}.json`);
  }
}
