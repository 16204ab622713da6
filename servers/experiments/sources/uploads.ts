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
import { type Found, type Run, Unreadable, UPLOAD_PREFIX } from '../run.ts';
import { roomForCurves, withEndPoints } from './held-curves.ts';
import { mergeFiles } from './merging.ts';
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
    const { file, together } = await this.#sentBy(caller, id);
    const source = file.name;
    let outage: unknown;
    const found = await readRuns(
      source,
      this.#bytesOf(file, (error) => (outage = error)),
    );
    // The fault is not the file's, so the call may be tried again.
    if (outage) throw outage;
    const group = together[0]?.id ?? id;
    // Two files of one name come from two runs. Any others of a message may be parts of one.
    const copy = together.filter(({ name }) => name === source).indexOf(file) + 1;
    const where = { id: UPLOAD_PREFIX + (copy > 1 ? id : group), source, updatedAt: now.toISOString() };
    const runs = found.runs.map((data): Run => {
      const run = { ...place(data, placeOf(source, '', data), where), group };
      return copy > 1 ? { ...run, name: `${run.name} #${copy}`, location: undefined } : run;
    });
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
      .orderBy('file')
      .limit(LISTED_FILES)
      .execute();
    const listed = new Map<string, Run[]>();
    const hasRoom = roomForCurves();
    // One at a time, since each may be megabytes.
    for (const key of rows) {
      const read = (): Promise<Run[]> => this.#runsOf({ workspace, ...key });
      const runs = await read();
      const isHeld = hasRoom(runs);
      const held = runs.map((run, at) => (isHeld ? run : withRestElsewhere(withEndPoints(run), at, read)));
      // A run that was kept without its message belongs with those of its file.
      listed.set(
        key.file,
        held.map((run) => ({ group: key.file, ...run })),
      );
    }
    return mergeFiles([...listed.values()].flat()).runs;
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
  async #sentBy({ workspace, person }: Caller, id: string): Promise<{ file: Upload; together: Upload[] }> {
    const task = await findTask(this.#db, { workspace, person, requestHas: { body: { files: [{ id }] } } });
    const given = task?.request.body.kind === 'text' ? task.request.body.files : [];
    // If Slack will not describe a stub, its download says why.
    const together = await Promise.all(given.map((sent) => this.#chat.describeFile(sent).catch(() => sent)));
    const file = together.find((sent) => sent.id === id);
    if (!file) throw new ToolRefusal('no_such_upload', `You have sent Errand no file with the id ${id}.`);
    return { file, together };
  }
}

function withRestElsewhere(listed: Run, at: number, read: () => Promise<Run[]>): Run {
  return { ...listed, fetchWhole: async () => (await read())[at] ?? listed };
}
