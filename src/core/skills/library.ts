import { basename } from 'node:path';
import type { FSWatcher } from 'chokidar';
import type { Logger } from '../logger.ts';
import { SKILL_FILE } from './find-skills.ts';
import type { SkillFolder } from './folders.ts';
import { type Loaded, loadSkills } from './load-skills.ts';
import { reportOf } from './report.ts';
import type { SkillSet } from './skill.ts';

/** An editor saves in several writes. */
const SETTLE_MS = 100;

/** The skills as they now are on disk. */
export class SkillLibrary {
  #folders: SkillFolder[];
  readonly #log: Logger;
  #loaded: Loaded | undefined;
  #work: Promise<void> = Promise.resolve();
  #watcher: FSWatcher | undefined;
  #watching = '';
  #timer: NodeJS.Timeout | undefined;
  #logged = new Set<string>();
  #closed = false;

  constructor(folders: SkillFolder[], log: Logger) {
    this.#folders = folders;
    this.#log = log;
  }

  /** Loads in the background, and again whenever a file changes. */
  reload(folders = this.#folders): void {
    this.#folders = folders;
    this.#work = this.#work
      .then(async () => {
        if (this.#closed) return;
        this.#loaded = await loadSkills(this.#folders, this.#loaded);
        this.#logProblems(this.#loaded);
        await this.#watch([...this.#loaded.watched]);
      })
      .catch((error: unknown) => this.#log.error({ err: error }, 'Skills could not be reloaded'));
  }

  async current(): Promise<SkillSet> {
    await this.#work;
    return this.#loaded ?? { skills: [], shadowed: [], skipped: [] };
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#timer);
    await this.#work;
    await this.#watcher?.close();
  }

  /** Each folder is watched alone, because the search has already dealt with links and their loops. */
  async #watch(folders: string[]): Promise<void> {
    if (this.#closed || folders.join('\0') === this.#watching) return;
    this.#watching = folders.join('\0');
    const { watch } = await import('chokidar');
    await this.#watcher?.close();
    this.#watcher = watch(folders, {
      depth: 0,
      followSymlinks: false,
      ignoreInitial: true,
      ignored: (path, stats) =>
        stats !== undefined && !stats.isDirectory() && !stats.isSymbolicLink() && !SKILL_FILE.test(basename(path)),
    })
      .on('all', (event) => {
        // A folder that is removed and made again has the same path, but has lost its watch.
        if (event === 'unlinkDir') this.#watching = '';
        this.#reloadSoon();
      })
      // Catches whatever changed between the search and the start of watching.
      .on('ready', () => this.#reloadSoon())
      .on('error', (error) => this.#log.warn({ err: error }, 'A folder of skills cannot be watched'));
  }

  #reloadSoon(): void {
    clearTimeout(this.#timer);
    if (!this.#closed) this.#timer = setTimeout(() => this.reload(), SETTLE_MS);
  }

  /** Each once, for as long as it lasts. */
  #logProblems(set: SkillSet): void {
    const { skills, skipped } = reportOf(set);
    const problems = new Set([
      ...skipped.map(({ path, reason }) => `Skipped ${path}: ${reason}`),
      ...skills.flatMap(({ path, warnings }) => (warnings.length > 0 ? `${path}: ${warnings.join(' ')}` : [])),
    ]);
    for (const problem of problems) if (!this.#logged.has(problem)) this.#log.warn(problem);
    this.#logged = problems;
  }
}
