import { sql } from 'kysely';
import { json } from '../../../core/database/json.ts';
import type { RequestBody } from '../../../core/types/request.ts';
import { fingerprint, newId } from '../../../lib/ids.ts';
import { HttpError } from '../errors.ts';
import { API_ORIGIN } from '../program-request.ts';
import type { Call } from './operation.ts';
import { ownTasks } from './task-rows.ts';

/** The limit counts the last minute. */
const RETRY_AFTER_SECONDS = 60;

/** Saves the request and returns its task's id: the first one's, if its idempotency key has been used before. */
export async function submit(call: Call, body: RequestBody): Promise<string> {
  const { desk, config, who } = call;
  const earlier = await earlierTask(call, body);
  if (earlier) return earlier;
  const key = storedKey(call) ?? `api:${newId()}`;
  // Asked first, because a refusal that was saved would use the key up.
  if (!desk.intake.admits(who, key)) {
    call.setHeader('retry-after', String(RETRY_AFTER_SECONDS));
    const limit = config().requestsPerMinute;
    throw new HttpError(429, 'too_many_requests', `The limit is ${limit} requests a minute. Nothing was saved.`);
  }
  await desk.intake.submit({ key, ...who, origin: { ...API_ORIGIN, scopes: call.scopes }, body });
  // Two requests with one key may have raced, so the one that was saved is compared again.
  const id = await taskUnder(call, key, body);
  if (!id) throw new Error('The request was not saved.');
  return id;
}

/** The task that the call's idempotency key already stands for. */
export async function earlierTask(call: Call, body: RequestBody): Promise<string | null> {
  const key = storedKey(call);
  return key ? taskUnder(call, key, body) : null;
}

/** Each person has keys of their own. */
function storedKey({ who, idempotencyKey }: Call): string | null {
  return idempotencyKey === undefined ? null : `api:${who.person}:${fingerprint(idempotencyKey)}`;
}

async function taskUnder(call: Call, key: string, body: RequestBody): Promise<string | null> {
  const task = await ownTasks(call)
    .select(['id', sql<boolean>`request->'body' = ${json(body)}`.as('same')])
    .where('requestKey', '=', key)
    .executeTakeFirst();
  if (task && !task.same) {
    throw new HttpError(409, 'idempotency_key_reused', 'That Idempotency-Key was sent before with another request.');
  }
  return task?.id ?? null;
}
