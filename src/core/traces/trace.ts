import { type RawBuilder, sql } from 'kysely';
import { SECRET_MARGIN } from '../../lib/text/long-text.ts';
import { type PersonalKind, redact, USUAL_KINDS } from '../../lib/text/personal-data.ts';
import { HIDDEN } from '../../lib/text/secrets.ts';
import { json } from '../database/json.ts';
import type { Db } from '../database/schema.ts';
import type { Identity } from '../types/request.ts';
import type { TraceEvent } from '../types/trace.ts';

const MAX_DETAIL_LENGTH = 8000;
/** As in `"a":1,`. */
const MIN_MEMBER_LENGTH = 5;
const FIELD_NAME = /^[A-Za-z_]{1,24}$/;
const SECRET_FIELD =
  /(?:^|access|refresh|auth|api|bot)[_-]?token$|(?:secret|password|passwd|api[_-]?key|authorization|cookie)$/i;

export interface TraceRow extends TraceEvent, Identity {
  taskId: string | null;
  at: Date;
}

export function traceRow(
  who: Identity,
  taskId: string | null,
  at: Date,
  event: TraceEvent,
  kinds: readonly PersonalKind[] = USUAL_KINDS,
): TraceRow {
  return { ...event, workspace: who.workspace, person: who.person, taskId, at, detail: bounded(event.detail, kinds) };
}

/** Also copies the value, which its owner may change before the row is written. */
function bounded(detail: unknown, kinds: readonly PersonalKind[]): unknown {
  if (detail === undefined) return null;
  let written = 0;
  let unread = 0;
  const text = JSON.stringify(detail, (key, value: unknown) => {
    // What lies past the limit is about to be cut off, and need not be read.
    if (typeof value !== 'string') return written > MAX_DETAIL_LENGTH ? null : withSafeKeys(value, kinds);
    const read = written > MAX_DETAIL_LENGTH ? '' : value.slice(0, MAX_DETAIL_LENGTH + SECRET_MARGIN);
    const safe = SECRET_FIELD.test(key) ? HIDDEN : redact(read, kinds);
    if (safe !== HIDDEN) unread += value.length - read.length;
    written += safe.length + 2;
    return safe;
  });
  if (text.length <= MAX_DETAIL_LENGTH) return JSON.parse(text);
  return { truncated: text.slice(0, MAX_DETAIL_LENGTH), length: text.length + unread };
}

/** A table of people may be keyed by their addresses. */
function withSafeKeys(value: unknown, kinds: readonly PersonalKind[]): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  if (Object.keys(value).every((key) => FIELD_NAME.test(key))) return value;
  const entries = Object.entries(value).slice(0, MAX_DETAIL_LENGTH / MIN_MEMBER_LENGTH);
  return Object.fromEntries(entries.map(([key, inner]) => [redact(key.slice(0, SECRET_MARGIN), kinds), inner]));
}

export function saveTracesSql(rows: TraceRow[]): RawBuilder<unknown> {
  return sql`
    insert into traces (task_id, workspace, person, at, kind, name, outcome, ms, detail)
    select * from jsonb_to_recordset(${json(rows)}) as t(
      "taskId" uuid, workspace text, person text, at timestamptz, kind text, name text, outcome text, ms real,
      detail jsonb)`;
}

export async function saveTraces(db: Db, rows: TraceRow[]): Promise<void> {
  if (rows.length > 0) await saveTracesSql(rows).execute(db);
}
