import type { Notes } from './notes.ts';
import type { Row } from './row.ts';
import { MAX_SCHEDULE_LENGTH } from './schedule-words.ts';
import { readClock, readWrittenDate } from './written-date.ts';

const JOINT = /→|->|[~～至到]|\s(?:[-–—]|to)\s/;

/** A to-do has one date, so a range of days is due on its last, and one within a day when it starts. */
export function endRange(row: Row, today: string, notes: Notes): void {
  const cell = row.text('due');
  if (cell.value.length > MAX_SCHEDULE_LENGTH) return;
  const [start, end, more] = cell.value.split(JOINT).map((part) => part.trim());
  if (!start || !end || more !== undefined || !readWrittenDate(start, today)) return;
  if (readClock(end)) {
    const zone = /\([^()]*\)$/.exec(end)?.[0];
    notes.add('not_kept', { ...cell, value: end });
    row.replace('due', zone && !start.endsWith(')') ? `${start} ${zone}` : start);
  } else if (readWrittenDate(end, today)) {
    notes.add('range', cell);
    row.replace('due', end);
  }
}
