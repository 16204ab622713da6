import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Stage } from './stage.ts';

/** Making an embedded database takes far longer than copying one, so a drill makes one and its stages copy it. */
export class Template {
  #folder: string | null = null;

  /** Starts the stage's first bot on an empty database. */
  async startOn(stage: Stage): Promise<void> {
    const database = join(stage.home, 'database');
    const made = this.#folder;
    if (made) cpSync(made, database, { recursive: true });
    const bot = await stage.startBot();
    if (made || stage.database) return;
    // Nobody has spoken to it yet. It is stopped, since a copy of a database in use might not open.
    await bot.stop();
    if (!this.#folder) {
      this.#folder = mkdtempSync(join(tmpdir(), 'errand-drill-'));
      cpSync(database, this.#folder, { recursive: true });
    }
    await stage.startBot();
  }

  remove(): void {
    if (this.#folder) rmSync(this.#folder, { recursive: true, force: true });
  }
}
