import { sql } from 'kysely';
import { json } from '../../core/database/json.ts';
import type { Db } from '../../core/database/schema.ts';
import type { Intake } from '../../core/tasks/intake.ts';
import type { Identity, Origin, RequestBody } from '../../core/types/request.ts';
import { newId } from '../../lib/ids.ts';

export const API_ORIGIN: Origin = { via: 'api', channel: null, direct: true };

/**
 * Saves a program's request, and returns its key. If the same request still waits for the person, that one's key is
 * returned: a program that tries again must not make them answer twice.
 */
export async function submitForProgram(db: Db, intake: Intake, who: Identity, body: RequestBody): Promise<string> {
  const { workspace, person } = who;
  const { rows } = await sql<{ requestKey: string }>`
    select request_key from (
      select request_key, status, request from tasks
      where workspace = ${workspace} and person = ${person} order by seq desc limit 200) recent
    where status = 'waiting' and request->'body' = ${json(body)}::jsonb limit 1`.execute(db);
  if (rows[0]) return rows[0].requestKey;
  const key = `api:${newId()}`;
  await intake.submit({ key, workspace, person, origin: API_ORIGIN, body });
  return key;
}
