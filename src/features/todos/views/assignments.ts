import { sql } from 'kysely';
import { type Db, DOT, type Part, type Reader, Refusal, runButton, shorten, when } from '../../../index.ts';
import { type Absence, absencesOf, covers } from '../absences.ts';
import { type Assignment, askedBy, isLate } from '../assignments.ts';
import { callTodos } from '../call.ts';
import { COUNTED } from '../screens/sections.ts';
import { messages } from '../wording/index.ts';
import { isPast } from './describe.ts';
import { numbersOf } from './find.ts';

export async function assignmentItems(db: Db, reader: Reader, rows: Assignment[]): Promise<Part[]> {
  const { person, now } = reader;
  const { assignments: t, todo } = messages(reader.language);
  const holders = rows.map(({ holder }) => holder);
  const absences = await absencesOf(db, person.workspace, holders, now);
  return rows.map((row) => {
    const { id, title, holder, state, due, channel, nudgedAt } = row;
    const isAwaited = state === 'open' || state === 'offered';
    const away = absences.find((absence) => absence.person === holder && covers(absence, now));
    const facts = [
      `<@${holder}>`,
      channel && `<#${channel}>`,
      channel && state === 'open' ? t.assigned : channel && state === 'withdrawn' ? t.reassigned : t.state[state],
      isAwaited && due && (isLate(row, now) ? todo.overdue : todo.due)(when(reader, due)),
      isAwaited && away && t.outUntil(when(reader, away.back)),
      isAwaited && nudgedAt && t.nudged(when(reader, nudgedAt.toISOString())),
    ];
    const buttons = isAwaited && !away ? [runButton(t.nudge, 'todo.nudge', { id })] : [];
    return { kind: 'item', title, detail: facts.filter(Boolean).join(DOT), buttons };
  });
}

/** A section of the digest or of App Home. Nothing, if the reader waits for nobody. */
export async function waitingSection(db: Db, reader: Reader, kind: 'heading' | 'note', limit: number): Promise<Part[]> {
  const t = messages(reader.language).assignments;
  const { rows, total } = await askedBy(db, reader, { limit });
  if (total === 0) return [];
  const more: Part[] = total > limit ? [{ kind: 'note', text: t.more(total - limit) }] : [];
  return [{ kind, text: `${t.waiting} (${total})` }, ...(await assignmentItems(db, reader, rows)), ...more];
}

/** The reader's to-dos on channels' lists. It is one part, since a full digest has no blocks to spare. */
export async function channelSection(db: Db, reader: Reader, limit: number): Promise<Part[]> {
  const { workspace, id } = reader.person;
  // A channel's id begins with C or G, and a range of ids leaves people's lists unread.
  const { rows } = await sql<{ list: string; number: number }>`
    select list, number from todos
    where workspace = ${workspace} and list >= 'C' and list < 'H' and status = 'open'
      and todo->>'assignee' = ${id} and todo->>'paused' <> 'true'
    order by todo->>'due', list, number limit ${COUNTED}`.execute(db);
  const { assignments: t, todo } = messages(reader.language);
  const lines: string[] = [];
  for (const [list, theirs] of Map.groupBy(rows, (row) => row.list)) {
    // The server refuses somebody who has left the channel.
    const page = await callTodos(reader, 'list', {
      list,
      filter: { numbers: numbersOf(theirs) },
      limit: COUNTED,
    }).catch((error: unknown) => (error instanceof Refusal ? null : Promise.reject(error)));
    for (const { title, due } of page?.todos ?? []) {
      const deadline = due && (isPast(reader, due) ? todo.overdue : todo.due)(when(reader, due));
      lines.push([`• ${shorten(title, 200)}`, `<#${list}>`, deadline].filter(Boolean).join(DOT));
    }
  }
  if (lines.length === 0) return [];
  const more = lines.length > limit ? [todo.more(String(lines.length - limit))] : [];
  return [{ kind: 'text', text: [`${t.inChannels} (${lines.length})`, ...lines.slice(0, limit), ...more].join('\n') }];
}

/** For whoever asks these people for something: who is out now, or will be before it is due. */
export async function awayNotes(db: Db, reader: Reader, people: string[], deadline: Date | null): Promise<Part[]> {
  const { person, now } = reader;
  const absences = await absencesOf(db, person.workspace, people, now);
  return absences
    .filter(({ startsAt }) => startsAt <= now || (deadline !== null && startsAt <= deadline))
    .map((absence) => ({ kind: 'text', text: describeAbsence(reader, absence) }));
}

export function describeAbsence(reader: Reader, { person, startsAt, back }: Absence): string {
  const from = startsAt > reader.now ? when(reader, startsAt.toISOString()) : null;
  return messages(reader.language).assignments.isOut(`<@${person}>`, from, when(reader, back));
}
