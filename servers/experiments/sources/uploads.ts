import { json } from '../../../src/core/database/json.ts';
import type { Db } from '../../../src/core/database/schema.ts';
import { findTask } from '../../../src/core/tasks/store/find.ts';
import type { Chat } from '../../../src/core/types/chat.ts';
import type { Upload } from '../../../src/core/types/request.ts';
import type { Caller } from '../../../src/core/types/tool.ts';
import { ToolRefusal } from '../../../src/lib/errors.ts';
import { MAX_UPLOAD_BYTES } from '../contract/tools.ts';
import { readRuns } from '../read/index.ts';
import type { Bytes } from '../read/text.ts';
import { type Found, type Run, Unreadable } from '../run.ts';
import { roomForCurves, withLastPoints } from './held-curves.ts';
import { place, placeOf } from './naming.ts';

const LISTED_FILES = 50;
/** The download goes at the pace of the reading. */
const READ_TIMEOUT_MS = 240_000;

/** Runs from files sent in Slack. One sent in a channel belongs to that channel, and any other to its sender. */
export class Uploads {
  readonly #db: Db;
  readonly #chat: Chat;

  constructor(db: Db, chat: Chat) {
    this.#db = db;
    this.#chat = chat;
  }

  async add(caller: Caller, id: string, now: Date): Promise<Found> {
    const file = await this.#sentBy(caller, id);
    const source = file.name;
    let outage: unknown;
    const found = await readRuns(
      source,
      this.#bytesOf(file, (error) => (outage = error)),
    );
    // The fault is not the file's, so the call may be tried again.
    if (outage) throw outage;
    const where = { id: `upload-${id}`, source, updatedAt: now.toISOString() };
    const runs = found.runs.map((data) => place(data, placeOf(source, ''), where));
    if (runs.length > 0) {
      const { workspace, person, channel } = caller;
      await this.#db
        .insertInto('experimentUploads')
        .values({ workspace, person, place: channel ?? person, file: id, runs: json(runs), uploadedAt: now })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
    return { runs, problems: found.problems };
  }

  /** `own` adds what the caller sent elsewhere, but never in a channel, where others would come upon it. */
  async list({ workspace, person, channel }: Caller, reach: 'here' | 'own'): Promise<Run[]> {
    const rows = await this.#db
      .selectFrom('experimentUploads')
      .select(['person', 'place', 'file'])
      .where('workspace', '=', workspace)
      .where((row) =>
        row.or([
          row('place', '=', channel ?? person),
          ...(reach === 'own' && channel === null ? [row('person', '=', person)] : []),
        ]),
      )
      .orderBy('uploadedAt', 'desc')
      .limit(LISTED_FILES)
      .execute();
    const listed = new Map<string, Run>();
    const hasRoom = roomForCurves();
    // One at a time, since each may be megabytes.
    for (const key of rows) {
      const read = (): Promise<Run[]> => this.#runsOf({ workspace, ...key });
      const runs = await read();
      const isHeld = hasRoom(runs);
      for (const [at, run] of runs.entries()) {
        if (isHeld) listed.set(run.id, run);
        else listed.set(run.id, withRestElsewhere(withLastPoints(run), at, read));
      }
    }
    return [...listed.values()];
  }

  async #runsOf(key: { workspace: string; person: string; place: string; file: string }): Promise<Run[]> {
    const row = await this.#db
      .selectFrom('experimentUploads')
      .select('runs')
      .where((where) => where.and(key))
      .executeTakeFirst();
    return (row?.runs ?? []) as Run[];
  }

  /** Slack's word for the size is not relied on. */
  async *#bytesOf(file: Upload, onOutage: (error: unknown) => void): Bytes {
    let size = 0;
    try {
      for await (const chunk of file.size > MAX_UPLOAD_BYTES ? [] : this.#chat.stream(file, READ_TIMEOUT_MS)) {
        size += chunk.length;
        if (size > MAX_UPLOAD_BYTES) break;
        yield chunk;
      }
    } catch (error) {
      onOutage(error);
    }
    if (Math.max(size, file.size) > MAX_UPLOAD_BYTES) throw new Unreadable('too_large', String(MAX_UPLOAD_BYTES / 1e6));
  }

  /** Errand's token can fetch other people's files too, so the file must be in one of the caller's own requests. */
  async #sentBy({ workspace, person }: Caller, id: string): Promise<Upload> {
    const task = await findTask(this.#db, { workspace, person, requestHas: { body: { files: [{ id }] } } });
    const file = task?.request.body.kind === 'text' && task.request.body.files.find((sent) => sent.id === id);
    if (!file) throw new ToolRefusal('no_such_upload', `You have sent Errand no file with the id ${id}.`);
    // If Slack will not describe a stub, its download says why.
    return this.#chat.describeFile(file).catch(() => file);
  }
}

function withRestElsewhere(listed: Run, at: number, read: () => Promise<Run[]>): Run {
  return { ...listed, fetchWhole: async () => (await read())[at] ?? listed };
}
