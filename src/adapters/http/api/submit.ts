import { isDeepStrictEqual } from 'node:util';
import { storableJson } from '../../../core/database/json.ts';
import { findTask } from '../../../core/tasks/store/find.ts';
import type { Origin, RequestBody } from '../../../core/types/request.ts';
import { fingerprint, newId } from '../../../lib/ids.ts';
import { HttpError } from '../errors.ts';
import { API_ORIGIN } from '../program-request.ts';
import type { Call } from './operation.ts';

/** The limit counts the last minute. */
const RETRY_AFTER_SECONDS = 60;

/** Saves the request and returns its task's id: the first one's, if its idempotency key has been used before. */
export async function submit(call: Call, body: RequestBody, inChannel?: string): Promise<string> {
  const { tasks, config, who, access } = call;
  const channel = inChannel ?? access.serviceAccount(who.person)?.channel;
  const place: Origin = channel ? { via: 'api', channel, direct: false } : API_ORIGIN;
  const earlier = await earlierTask(call, body);
  if (earlier) return earlier;
  const key = storedKey(call) ?? `api:${newId()}`;
  // Asked first, because a refusal that was saved would use the key up.
  if (!tasks.intake.admits(who, key)) {
    call.setHeader('retry-after', String(RETRY_AFTER_SECONDS));
    const limit = config().requestsPerMinute;
    throw new HttpError(429, 'too_many_requests', `The limit is ${limit} requests a minute. Nothing was saved.`);
  }
  await tasks.intake.submit({ key, ...who, origin: { ...place, scopes: call.scopes }, body });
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
  const task = await findTask(call.db, { ...call.who, requestKey: key });
  // Through JSON, as it was stored.
  if (task && !isDeepStrictEqual(task.request.body, JSON.parse(storableJson(body)))) {
    throw new HttpError(409, 'idempotency_key_reused', 'That Idempotency-Key was sent before with another request.');
  }
  return task?.id ?? null;
}
