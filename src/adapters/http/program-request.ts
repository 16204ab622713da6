import type { Db } from '../../core/database/schema.ts';
import type { Intake } from '../../core/tasks/intake.ts';
import { keyOfWaiting } from '../../core/tasks/store/find.ts';
import type { Identity, Origin, RequestBody } from '../../core/types/request.ts';
import { newId } from '../../lib/ids.ts';

export const API_ORIGIN: Origin = { via: 'api', channel: null, direct: true };

/**
 * Saves a program's request, and returns its key. If the same request still waits for the person, that one's key is
 * returned: a program that tries again must not make them answer twice.
 */
export async function submitForProgram(db: Db, intake: Intake, who: Identity, body: RequestBody): Promise<string> {
  const { workspace, person } = who;
  const waiting = await keyOfWaiting(db, who, body);
  if (waiting) return waiting;
  const key = `api:${newId()}`;
  await intake.submit({ key, workspace, person, origin: API_ORIGIN, body });
  return key;
}
