import { type Folded, fold, PERSON, shown, slice, spanOf, strip, tidy, without } from '../../../../lib/text/fold.ts';
import { anyOf, HAS_HAN, pattern } from '../../../../lib/text/pattern.ts';
import { isTypoOf } from '../../../../lib/text/typos.ts';
import type { Calendar } from '../../../../lib/time/calendar.ts';
import { findPhrases } from '../../../../lib/time/chrono.ts';
import { saysTime } from '../../../../lib/time/reading.ts';
import { noTiming } from '../../../../lib/time/resolve.ts';
import { isImperative } from '../intent/task-words.ts';
import type { TodoDraft } from '../reading.ts';
import { draftOfLine, type Framing, inheriting } from './draft.ts';

/** A longer line is prose, and its readings would not fit a button. */
export const LONGEST_CHECKED = 300;
const MOST_JOINTS = 4;
const JOINT =
  /(?:[,;.] | \+ |[,;.]? (?=and |then ))(?:and )?(?:then |also |plus |next(?: up)?: )?|[,;.](?=[\u3400-\u9fff])(?:然后|另外|再)?|然后|另外/g;

/** The places where one request may end and another begin. */
export function halvesOf(line: Folded): [Folded, Folded][] {
  const joints = [...line.text.matchAll(JOINT)].slice(0, MOST_JOINTS);
  return joints.map((joint) => [slice(line, 0, joint.index), slice(line, spanOf(joint).end)]);
}

const DANGLING = pattern`[ ](?:${anyOf('at by to for from with of the and or every each next until till before after around about first last')})$|每$`;
const STRAY_START = pattern`^(?:and|or|&) ${PERSON}`;

/** "…and email Kim" is a second request, where "…and send it" and "…and test plans" go on with the first. */
const OWN_OBJECT =
  /^(?:\w+ (?:up )?(?:the |an? |my |our |[A-Z<])|(?:email|call|ping|send|buy|pay|ask|tell|submit|renew) (?!it\b|them\b))/;

/** What stands between "remind me" and "to" says when, even if no rule can read it: "after lunch", "next sprint". */
const WHEN_FIRST = pattern`^(?:(?:${anyOf('after before in at next every this later when once around sometime during end')}|
  the \w+ (?:before|after))\b.{0,40}? to (?=[a-z])|(?:过|等|待)一?[会阵]|稍后|晚点|回头)`;
const TIME_WORDS = pattern`\b(?:hour|day|week|month)s? (?:before|after|ahead of)\b|\bby (?:the )?(?:end|start|next)\b|
  (?<!\b(?:the|for|of) )\b(?:next|every|each) (?:sprint|release|cycle)$|\bat \d{1,2}(?= (?:&|and|or) |$)`;

/** The title still seems to say when, so the to-do would come due at the wrong time or never. */
export function hasUnreadTime({ title }: TodoDraft, { isReminder }: Framing): boolean {
  const { text } = fold(title);
  return TIME_WORDS.test(text) || (isReminder === true && WHEN_FIRST.test(text));
}

const DAY_NAMES = 'monday tuesday wednesday thursday friday saturday sunday today tonight tomorrow'.split(' ');

/** The line with a word of its title put right, if that is a slip for a day. */
function withDaySpelt(line: Folded, title: string): Folded | null {
  for (const [word] of title.matchAll(/\b[a-z]{4,10}\b/gi)) {
    const typed = word.toLowerCase();
    const day = DAY_NAMES.find((name) => name[0] === typed[0] && isTypoOf(typed, name));
    if (day && !DAY_NAMES.includes(typed.replace(/s$/, ''))) return fold(line.raw.replace(word, day));
  }
  return null;
}

const isDated = ({ title, timing }: TodoDraft): boolean => title !== '' && saysTime(timing) && !timing.problem;

/**
 * The whole readings of a line whose first reading is `draft`. One is the answer, and more are a question. Each is a
 * list, since a line may hold several to-dos.
 */
export function readingsOf(line: Folded, draft: TodoDraft, calendar: Calendar, framing: Framing): TodoDraft[][] {
  if (line.text.length > LONGEST_CHECKED || draft.title === '') return [[draft]];
  const read = (words: Folded, more?: Framing): TodoDraft => draftOfLine(words, calendar, { ...framing, ...more });
  const phrases = findPhrases(line.text);

  for (const [left, right] of halvesOf(line)) {
    const task = strip(right, /^remind me(?: to)? /);
    const [first, second] = [read(left), read(task)];
    const isChinese = HAS_HAN.test(second.title);
    const [isOrder, isSecondOrder] = [first, second].map(({ title }) => isImperative(title.toLowerCase()));
    if (first.title === '' || !(isChinese || isSecondOrder)) continue;
    if (isDated(first) && isDated(second))
      return readingsOf(task, second, calendar, framing).map((rest) => [first, ...rest]);
    // What came before "remind me" may be no part of the reminder: "done with expenses, remind me to …".
    if (framing.isReminder && !isDated(first) && (isChinese ? first.title.endsWith('了') : !isOrder))
      return [[draft], [second]];
    if (isChinese || !isOrder || !first.title.includes(' ') || !OWN_OBJECT.test(second.title)) continue;
    // A time between two verbs is the first one's alone, and one at either end may be that of both.
    const isBetween = phrases.some(({ end }) => end === left.text.length);
    return [isBetween ? [first, second] : [inheriting(first, draft), inheriting(second, draft)], [draft]];
  }

  const [a, b] = phrases;
  if (
    a &&
    b &&
    (a.facts.repeat || b.facts.repeat) &&
    /^,? (?:and|&) (?:on )?(?:the )?$|^[和及]$/.test(line.text.slice(a.end, b.start))
  ) {
    const first = read(without(line, [{ start: a.end, end: b.end }]));
    const second = { ...read(without(line, [{ start: a.start, end: b.start }])), title: first.title };
    if (isDated(first) && isDated(second)) return [[first, second], [first], [second]];
  }

  const respelt = draft.timing.stated.day ? null : withDaySpelt(line, draft.title);
  const meant = respelt && read(respelt);
  if (meant && isDated(meant)) return [[meant], [draft]];
  if (
    /BYDAY/.test(draft.timing.recurrence ?? '') &&
    /^(?!.*\b(?:every|each|monthly)\b).* of the month\b/.test(line.text)
  )
    return [[draft], [{ ...draft, timing: { ...draft.timing, recurrence: null } }]];

  const literal = phrases.length > 0 ? read(line, { keepsDoubtfulTimes: true }) : draft;
  if (literal.title !== draft.title || saysTime(literal.timing) !== saysTime(draft.timing))
    return draft.timing.problem?.kind === 'past' ? [[literal]] : [[draft], [literal]];

  const title = fold(draft.title);
  const trimmed = shown(tidy(strip(title, DANGLING, STRAY_START)));
  if (!DANGLING.test(title.text) && !STRAY_START.test(title.text)) return [[draft]];
  const whole = { ...draft, title: shown(tidy(framing.link ? strip(line, framing.link) : line)), timing: noTiming() };
  return [[draft], [{ ...draft, title: trimmed }], ...(saysTime(draft.timing) ? [[whole]] : [])];
}
