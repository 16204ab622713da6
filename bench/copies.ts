import { query } from './postgres.ts';

export interface Copies {
  table: string;
  /** Picks the rows to copy. */
  where: string;
  times: number;
  /** SQL for the columns that differ, in which `n` is the copy's number and `t` the row. */
  changes: Record<string, string>;
}

/** The id of the nth copy of a row. */
const copiedId = (column: string): string => `md5(t.${column}::text || n)::uuid`;

/** Multiplies rows that Errand itself wrote, so that they have the real shape and size. */
export async function copyRows(url: string, { table, where, times, changes }: Copies): Promise<void> {
  const columns = await query<{ name: string }>(
    url,
    `select column_name as name from information_schema.columns
     where table_schema = 'public' and table_name = '${table}' and is_identity = 'NO' and is_generated = 'NEVER'`,
  );
  const names = columns.map(({ name }) => `"${name}"`).join(', ');
  const values = columns.map(({ name }) => changes[name] ?? `t."${name}"`).join(', ');
  await query(
    url,
    `insert into ${table} (${names}) select ${values} from ${table} t, generate_series(1, ${times}) n where ${where}`,
  );
}

/** Copies a person's tasks, with all that hangs on them, to `people` other people in turn. */
export async function copyTasks(url: string, person: string, times: number, people: number): Promise<void> {
  const owner = `'${person}C' || n % ${people}`;
  const theirs = `t.task_id in (select id from tasks where person = '${person}')`;
  const ofTask = { task_id: copiedId('task_id'), person: owner };
  const thread = `t.thread || n`;
  const tasks = { id: copiedId('id'), person: owner, request_key: 't.request_key || n', lane: 't.lane || n', thread };
  await copyRows(url, { table: 'tasks', where: `t.person = '${person}'`, times, changes: tasks });
  for (const table of ['effects', 'asks']) {
    await copyRows(url, { table, where: theirs, times, changes: { ...ofTask, id: copiedId('id') } });
  }
  await copyRows(url, { table: 'traces', where: theirs, times, changes: ofTask });
  const outbox = { ...ofTask, id: 't.id || n', lane: 't.lane || n', thread, due_at: 'null' };
  await copyRows(url, { table: 'outbox', where: theirs, times, changes: outbox });
}

/** Copies a person's list to `people` others, with `todos` to-dos on each. */
export async function copyLists(url: string, person: string, people: number, todos: number): Promise<void> {
  const list = `'${person}C' || n % ${people}`;
  const where = `t.list = '${person}'`;
  await copyRows(url, { table: 'people', where: `t.id = '${person}'`, times: people, changes: { id: list } });
  await copyRows(url, { table: 'todo_lists', where, times: people, changes: { list, last_number: `${todos}` } });
  await copyRows(url, {
    table: 'todos',
    where,
    times: people * todos,
    changes: { list, number: `(n - 1) / ${people} + 1` },
  });
}
