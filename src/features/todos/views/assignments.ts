import { type Db, DOT, type Part, type Reader, runButton, when } from '../../../index.ts';
import { type Absence, absencesOf, covers } from '../absences.ts';
import { type Assignment, askedBy, isLate } from '../assignments.ts';
import { messages } from '../wording/index.ts';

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
      channel && state === 'open' ? t.assigned : t.state[state],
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
