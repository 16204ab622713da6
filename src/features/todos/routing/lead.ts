import { sql } from 'kysely';
import { type Db, languageFor, type Match, reply, type Subject, type Utterance } from '../../../index.ts';
import { fold } from '../../../lib/text/fold.ts';
import { part } from '../../../lib/text/pattern.ts';
import { calendarOf } from '../../../lib/time/calendar.ts';
import { saysTime } from '../../../lib/time/reading.ts';
import { CHINESE_NOTICE, ENGLISH_NOTICE } from '../language/draft/notice.ts';
import { readSelection } from '../language/intent/selection.ts';
import type { Reading } from '../language/reading.ts';
import { messages } from '../wording/index.ts';
import { matchReading } from './match.ts';

const LONGEST_READ = 500;
/** No `pattern`, which is compiled ahead: this takes 3 MB as machine code, and few messages reach it. */
const TWO_LEADS =
  new RegExp(part`(?:remind|ping|alert) \S+ (?:${ENGLISH_NOTICE}),? and (?:again |then )?(?:${ENGLISH_NOTICE})|
  (?:${CHINESE_NOTICE})[和、](?:${CHINESE_NOTICE})各?提醒`);

/** "Remind me 30 minutes before the dentist" reads as a new to-do with no time, but is about one that is on the list. */
export async function matchLead(
  db: Db,
  reading: Reading,
  utterance: Utterance,
  about: Subject | null,
): Promise<Match | null> {
  const { meaning, language } = reading;
  if (meaning.intent !== 'todo.add' || meaning.drafts.length !== 1) return null;
  const { title = '', timing, remindBefore } = meaning.drafts[0] ?? {};
  if (remindBefore === undefined) return null;
  const { wireText, request, person, context } = utterance;
  if (TWO_LEADS.test(fold(wireText.slice(0, LONGEST_READ)).text))
    return { ...reply({ kind: 'refused', why: messages(languageFor(person, language)).problem.oneLead }), language };
  if ((timing && saysTime(timing)) || meaning.recipient.kind !== 'self' || meaning.list) return null;

  const selection = readSelection(fold(title), calendarOf(context));
  if (selection.kind === 'filter') return null;
  if (selection.kind === 'words') {
    const { rows } = await sql`
      select 1 from todos where workspace = ${request.workspace} and list = ${request.person} and status = 'open'
        and strpos(lower(todo->>'title'), lower(${selection.words})) > 0 limit 1`.execute(db);
    if (rows.length === 0) return null;
  }
  const edit = { intent: 'todo.edit', selection, changes: { remindBefore }, scope: null, list: null } as const;
  return matchReading({ ...reading, meaning: edit }, utterance, about);
}
