import { randomBytes } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { type RawBuilder, sql } from 'kysely';
import { SetupError } from '../../lib/errors.ts';
import { newId } from '../../lib/ids.ts';
import { recordAudit } from '../access/audit-store.ts';
import { ownTables, type Table } from '../database/catalogue.ts';
import type { Db } from '../database/schema.ts';
import { transact } from '../database/transaction.ts';
import { deleteJobsMatching, isAnyHeld } from '../queue/stored-jobs.ts';
import type { TableRules } from './table-rules.ts';

const MEMBER_ID = /^[UW][A-Z\d_]{2,}$/;
const HOLDS_TEXT = /^(?:text|character varying|jsonb?|tsvector)/;

const STAND_IN = 'U0ERASED';

/** Whether this is the made-up id that replaced somebody's. */
export function isErased(person: string): boolean {
  return person.startsWith(STAND_IN);
}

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
  /** Files that go with their rows. */
  files: string[];
}

const CORE_TABLES: TableRules = {
  ownRows: { people: (person) => sql`id = ${person}` },
  parents: [
    {
      table: 'tasks',
      column: 'task_id',
      type: 'uuid',
      refersToOwn: (person) => sql`task_id in (select id from tasks where person = ${person})`,
    },
  ],
  // What the workspace has spent does not change.
  nobodys: ['audit', 'model_calls'],
};

/**
 * Deletes what is the person's own, and replaces their id wherever else it stands, in one transaction. Tables and
 * columns come from the catalogue. The audit log, which cannot be changed, is the one exception.
 */
export async function erasePerson(
  db: Db,
  features: TableRules[],
  { person, dryRun }: Erasure,
  now: Date,
): Promise<ErasureReport> {
  if (!MEMBER_ID.test(person)) throw new SetupError('Name the person by their Slack member id, such as U012AB3CD.');
  const rules = [CORE_TABLES, ...features];
  return transact(db, async (trx) => {
    await sql`set local enable_seqscan = on`.execute(trx);
    // Silences the audit log's triggers: replacing an id is nobody's act.
    await sql`set local errand.restoring = 'on'`.execute(trx);
    const known = await trx.selectFrom('people').select(['workspace', 'name']).where('id', '=', person).execute();
    const tables = await ownTables(trx);
    const files: string[] = [];
    for (const { filesOf } of rules) files.push(...((await filesOf?.(trx, person)) ?? []));
    const report: ErasureReport = { name: known[0]?.name ?? null, deleted: {}, anonymised: {}, audited: 0, files };
    for (const table of tables) {
      const { rows } = await sql<{ own: number; other: number }>`
        select count(*) filter (where own)::int as own, count(*) filter (where own is not true and named)::int as other
        from (select ${ownRows(rules, table, person)} as own, ${names(table, person)} as named from ${sql.id(table.name)}) t`.execute(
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
    // Other rows are found through the parents, so those go last.
    const parents = rules.flatMap(({ parents = [] }) => parents.map(({ table }) => table));
    for (const table of found.toSorted((a, b) => parents.indexOf(a.name) - parents.indexOf(b.name))) {
      await sql`delete from ${sql.id(table.name)} where ${ownRows(rules, table, person)}`.execute(trx);
    }
    const standIn = `${STAND_IN}${randomBytes(4).toString('hex').toUpperCase()}`;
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

function ownRows(rules: TableRules[], { name, columns }: Table, person: string): RawBuilder<unknown> {
  if (rules.some(({ nobodys }) => nobodys?.includes(name))) return sql`false`;
  const has = (wanted: string, type: string): boolean =>
    columns.some((column) => column.name === wanted && column.type === type);
  const declared = rules.find(({ ownRows }) => ownRows?.[name])?.ownRows?.[name];
  const own = declared?.(person) ?? (has('person', 'text') ? sql`person = ${person}` : sql`false`);
  const parents = rules.flatMap(({ parents = [] }) => parents).filter(({ column, type }) => has(column, type));
  return sql`(${sql.join([own, ...parents.map(({ refersToOwn }) => refersToOwn(person))], sql` or `)})`;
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
