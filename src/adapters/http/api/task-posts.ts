import { sql } from 'kysely';
import { attachmentBytes } from '../../../core/database/text-parts.ts';
import type { View } from '../../../core/types/view.ts';
import { fingerprint } from '../../../lib/ids.ts';
import { notFound } from './errors.ts';
import { API_ROOT, type Call } from './operation.ts';
import type { ApiFile } from './shapes.ts';

/** What the task's steps posted in its thread. Not its DMs: a link to the console would outlast a revoked token. */
function postsOf({ db, who: { workspace, person } }: Pick<Call, 'db' | 'who'>, taskId: string) {
  return db
    .selectFrom('outbox')
    .where((where) => where.and({ workspace, person, taskId }))
    .where(sql<boolean>`id ~ ':send:[0-9]+$' and address->>'kind' <> 'direct'`)
    .orderBy('seq');
}

export async function messagesOf(call: Call, taskId: string): Promise<View[]> {
  const rows = await postsOf(call, taskId).select('view').where('file', 'is', null).execute();
  return rows.map(({ view }) => view);
}

function fileRows(call: Call, taskId: string) {
  const bytes = sql<number>`coalesce((file#>>'{stored,bytes}')::int, length(rtrim(file->>'base64', '=')) * 3 / 4)`;
  return postsOf(call, taskId)
    .select(['id', sql<string>`file->>'name'`.as('name'), bytes.as('bytes')])
    .where('file', 'is not', null)
    .execute();
}

export async function filesOf(call: Call, taskId: string): Promise<ApiFile[]> {
  return (await fileRows(call, taskId)).map((row) => {
    const id = fingerprint(row.id);
    return { ...row, id, url: `${API_ROOT}/tasks/${taskId}/files/${id}` };
  });
}

export async function fileOf(call: Call, taskId: string, fileId: string): Promise<{ name: string; bytes: Buffer }> {
  const id = (await fileRows(call, taskId)).find((row) => fingerprint(row.id) === fileId)?.id ?? '';
  const row = await postsOf(call, taskId).select('file').where('id', '=', id).executeTakeFirst();
  if (!row?.file) throw notFound();
  return { name: row.file.name, bytes: await attachmentBytes(call.db, row.file) };
}
