import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { type RawBuilder, sql } from 'kysely';
import { newId } from '../../lib/ids.ts';
import { recordAudit } from '../access/audit-store.ts';
import { ownTables, type Table } from '../database/catalogue.ts';
import type { Db } from '../database/schema.ts';
import { transact } from '../database/transaction.ts';
import { SetupError } from '../errors.ts';
import { deleteJobsMatching, isAnyHeld } from '../queue/stored-jobs.ts';
import { folderPublications } from './published-files.ts';

const MEMBER_ID = /^[UW][A-Z\d_]{2,}$/;
const HOLDS_TEXT = /^(?:text|character varying|jsonb?|tsvector)/;

export interface Erasure {
  person: string;
  /** Only count. */
  dryRun: boolean;
}

export interface ErasureReport {
  /** Their name, if Errand knows it. */
  name: string | null;
  /** Rows by table. */
  deleted: Record<string, number>;
  anonymised: Record<string, number>;
  /** Entries of the audit log that name them, and stay. */
  audited: number;
  /** What was published to a folder from their private drafts. */
  files: string[];
}

/** No row of these is deleted: what the workspace has spent does not change, and what was frozen stays so. */
const NOBODYS = ['audit', 'model_calls', 'freezes'];
/** Other rows are found through these, so they go last. */
const PARENTS = ['tasks', 'drafts'];

/** A channel's draft is its members' work too. */
const privateDraft = (id: string): RawBuilder<unknown> => sql`author = ${id} and channel is null`;

/** Which rows are the person's own, where that is not those whose `person` they are. */
const OWN_ROWS: Record<string, (id: string) => RawBuilder<unknown>> = {
  people: (id) => sql`id = ${id}`,
  todo_lists: (id) => sql`list = ${id}`,
  todos: (id) => sql`list = ${id}`,
  facts: (id) => sql`${id} in (owner, author)`,
  experiment_reports: (id) => sql`place = ${id}`,
  drafts: privateDraft,
  draft_changes: (id) => sql`person = ${id} and kept is not null`,
  draft_confirmations: () => sql`false`,
};

/**
 * Deletes what is the person's own, and replaces their id wherever else it stands, in one transaction. Tables and
 * columns come from the catalogue. The audit log, which cannot be changed, is the one exception.
 */
export async function erasePerson(db: Db, { person, dryRun }: Erasure, now: Date): Promise<ErasureReport> {
  if (!MEMBER_ID.test(person)) throw new SetupError('Name the person by their Slack member id, such as U012AB3CD.');
  return transact(db, async (trx) => {
    await sql`set local enable_seqscan = on`.execute(trx);
    // Silences the audit log's triggers: replacing an id is nobody's act.
    await sql`set local errand.restoring = 'on'`.execute(trx);
    const known = await trx.selectFrom('people').select(['workspace', 'name']).where('id', '=', person).execute();
    const tables = await ownTables(trx);
    const files = await publishedFilesOf(trx, person);
    const report: ErasureReport = { name: known[0]?.name ?? null, deleted: {}, anonymised: {}, audited: 0, files };
    for (const table of tables) {
      const { rows } = await sql<{ own: number; other: number }>`
        select count(*) filter (where own)::int as own, count(*) filter (where own is not true and named)::int as other
        from (select ${ownRows(table, person)} as own, ${names(table, person)} as named from ${sql.id(table.name)}) t`.execute(
        trx,
      );
      const { own = 0, other = 0 } = rows[0] ?? {};
      if (table.name === 'audit') report.audited = other;
      else {
        if (own > 0) report.deleted[table.name] = own;
        if (other > 0) report.anonymised[table.name] = other;
      }
    }
    const found = tables.filter(({ name }) => name in report.deleted || name in report.anonymised);
    if (dryRun || found.length === 0) return report;

    await dropJobs(trx, person);
    for (const table of found.toSorted((a, b) => PARENTS.indexOf(a.name) - PARENTS.indexOf(b.name))) {
      await sql`delete from ${sql.id(table.name)} where ${ownRows(table, person)}`.execute(trx);
    }
    const standIn = `U0ERASED${randomBytes(4).toString('hex').toUpperCase()}`;
    for (const table of found) await replaceId(trx, table, person, standIn);
    for (const { workspace } of known) {
      const entry = { id: newId(), workspace, person: standIn, at: now, taskId: null };
      await recordAudit(trx, { ...entry, action: 'admin', subject: 'erase', detail: { deleted: report.deleted } });
    }
    // Last, but before the commit: once the rows are gone, nothing says whose a file was.
    for (const file of files) await rm(file, { force: true });
    return report;
  });
}

async function publishedFilesOf(trx: Db, person: string): Promise<string[]> {
  const rows = await folderPublications(trx)
    .where(sql<boolean>`(workspace, draft) in (select workspace, number from drafts where ${privateDraft(person)})`)
    .execute();
  return [...new Set(rows.map(({ place }) => place))].filter((place) => existsSync(place));
}

/** With those that hang from their tasks and private drafts. */
function ownRows({ name, columns }: Table, person: string): RawBuilder<unknown> {
  if (NOBODYS.includes(name)) return sql`false`;
  const has = (wanted: string, type: string): boolean =>
    columns.some((column) => column.name === wanted && column.type === type);
  const conditions = [OWN_ROWS[name]?.(person) ?? (has('person', 'text') ? sql`person = ${person}` : sql`false`)];
  if (has('task_id', 'uuid')) conditions.push(sql`task_id in (select id from tasks where person = ${person})`);
  if (has('draft', 'integer')) {
    conditions.push(sql`(workspace, draft) in (select workspace, number from drafts where ${privateDraft(person)})`);
  }
  return sql`(${sql.join(conditions, sql` or `)})`;
}

/** The id alone, and not as part of a longer one. Columns for searching hold it in lower case. */
function patternOf(person: string): string {
  return `(?<![A-Z0-9])${person}(?![A-Z0-9])|(?<![a-z0-9])${person.toLowerCase()}(?![a-z0-9])`;
}

function names({ columns }: Table, person: string): RawBuilder<unknown> {
  const texts = columns.filter(({ type }) => HOLDS_TEXT.test(type)).map(({ name }) => sql`${sql.id(name)}::text`);
  return sql`concat_ws(' ', ${sql.join([sql`''`, ...texts])}) ~ ${patternOf(person)}`;
}

async function replaceId(trx: Db, table: Table, person: string, standIn: string): Promise<void> {
  const changes = table.columns
    .filter(({ type }) => HOLDS_TEXT.test(type))
    .map(({ name, type }) => {
      const column = sql.id(name);
      return sql`${column} = regexp_replace(${column}::text, ${patternOf(person)}, ${standIn}, 'g')::${sql.raw(type)}`;
    });
  await sql`update ${sql.id(table.name)} set ${sql.join(changes)} where ${names(table, person)}`.execute(trx);
}

/** A step under way would write the person's id again when it ends. */
async function dropJobs(trx: Db, person: string): Promise<void> {
  const running = await trx
    .selectFrom('tasks')
    .select('jobId')
    .where('person', '=', person)
    .where('status', '=', 'running')
    .execute();
  const jobIds = running.flatMap(({ jobId }) => jobId ?? []);
  if (await isAnyHeld(trx, jobIds)) {
    throw new SetupError(
      `A task of ${person} is running. Wait for it, or cancel it, and try again. Nothing was changed.`,
    );
  }
  await deleteJobsMatching(trx, new RegExp(patternOf(person)));
}
