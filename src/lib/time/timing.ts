import { type Folded, rawOf, type Span, spanOf } from '../text/fold.ts';
import { CHINESE_NUMBER, chineseNumber, englishNumber, NUMBER_WORD } from '../text/numbers.ts';
import { part, pattern } from '../text/pattern.ts';
import { decodeSlackText } from '../text/slack-entities.ts';
import type { Calendar } from './calendar.ts';
import { findPhrases } from './chrono.ts';
import { type Due, wallClock } from './due.ts';
import { DURATION as ENGLISH_DURATION, englishDuration } from './en/offsets.ts';
import { MONTH } from './en/words.ts';
import { type Facts, namesDay, namesTime, pool } from './facts.ts';
import { surroundings } from './phrase.ts';
import type { Timing } from './reading.ts';
import { noTiming, resolveOnce, type Said } from './resolve.ts';
import { leaningOf } from './resolve-clock.ts';
import { moveDay, resolveDays } from './resolve-day.ts';
import { type Bounds, resolveRepeat } from './resolve-repeat.ts';
import { type Placed, placePhrases } from './roles.ts';
import { DURATION as CHINESE_DURATION, chineseDuration } from './zh/offsets.ts';

interface Found {
  timing: Timing;
  /** The words that gave it, which a title leaves out. */
  spans: Span[];
}

export interface FoundTiming extends Found {
  /** It was given as "by" or "due", and not as the moment to act. */
  isDeadline: boolean;
}

/** More phrases than these are prose, and more options than these no question. */
const MAX_PHRASES = 12;
const MAX_OPTIONS = 4;

function rankOf({ role, extent, facts }: Placed): number {
  if (facts.repeat && role !== 'topic') return 5;
  if (role === 'topic') return 1;
  // "Remind me tomorrow to book the room by Friday" asks for tomorrow.
  if (extent.start === 0) return 4;
  return role === 'deadline' ? 3 : 2;
}

/** Whether a phrase elsewhere in the sentence fills in what the main one lacks: "tomorrow call Mum at 3". */
function completes(main: Facts, other: Placed): boolean {
  const { facts, role } = other;
  if (role === 'topic' && (namesTime(facts) || main.repeat)) return false;
  if (main.offset?.seconds !== undefined || facts.offset?.seconds !== undefined) return false;
  return !(namesDay(main) && namesDay(facts)) && pool(main, facts) !== null;
}

interface Gathered {
  said: Said;
  main: Placed;
  /** The main phrase and those that complete it. */
  used: Placed[];
}

function gather(main: Placed, others: Placed[], folded: Folded): Gathered {
  const used = [main];
  let facts = main.facts;
  for (const other of others) {
    if (other === main || !completes(facts, other)) continue;
    facts = pool(facts, other.facts) ?? facts;
    used.push(other);
  }
  const words = used.toSorted((a, b) => a.start - b.start).map(({ start, end }) => rawOf(folded, start, end));
  return { said: { facts, words: decodeSlackText(words.join(' ')), leaning: leaningOf(folded.text) }, main, used };
}

const LENGTH_OF_REPEAT = pattern`
  \bfor (?:the next )?(?<english>${ENGLISH_DURATION})|(?:持续|连续|坚持)(?<chinese>${CHINESE_DURATION})|
  \b(?:for )?(?<times>\d{1,3}|${NUMBER_WORD}) times\b(?! an? | per )|(?:一?共|重复)(?<count>${CHINESE_NUMBER})次`;

function boundsOf(phrases: Placed[], text: string, calendar: Calendar): { bounds: Bounds; spans: Span[] } {
  const [start, end] = ['start', 'end'].map((role) =>
    phrases.find((phrase) => phrase.role === role && namesDay(phrase.facts)),
  );
  const bounds: Bounds = {
    first: start && resolveDays(start.facts, calendar)?.[0],
    last: end && resolveDays(end.facts, calendar)?.[0],
  };
  const spans = [bounds.first !== undefined && start?.extent, bounds.last !== undefined && end?.extent].filter(
    (span) => !!span,
  );
  const match = LENGTH_OF_REPEAT.exec(text);
  if (!match) return { bounds, spans };
  const { english, chinese, times, count } = match.groups ?? {};
  const length = english ? englishDuration(english) : chinese ? chineseDuration(chinese) : null;
  // "Run every day for 30 minutes" says how long each run is.
  if (length?.seconds !== undefined) return { bounds, spans };
  if (length) bounds.last ??= moveDay(bounds.first ?? calendar.today, length, calendar) - 1;
  else bounds.count = times ? englishNumber(times) : chineseNumber(count ?? '');
  return { bounds, spans: [...spans, spanOf(match)] };
}

function extentsOf(phrases: Placed[]): Span[] {
  return phrases.filter(({ staysInTitle }) => !staysInTitle).map(({ extent }) => extent);
}

const OR = /^,? ?(?:or|或者?|还是) ?$/;

/** The phrases that may be the due time, the likeliest first. */
function candidatesAmong(phrases: Placed[], calendar: Calendar): Placed[] {
  const mayBeDue = ({ role, facts }: Placed): boolean => {
    if (role === 'topic') return !facts.repeat && resolveOnce({ facts, words: '' }, calendar).problem === null;
    return role === 'start' || role === 'end' ? !namesDay(facts) : role !== 'reference' && role !== 'excluded';
  };
  return phrases.filter(mayBeDue).sort((a, b) => rankOf(b) - rankOf(a));
}

const DAYS_LEFT_OUT = pattern`
  \b(?:except|excluding|but not|unless|apart from|other than) (?:[a-z']+ ){0,3}(?:holidays?|vacations?|weekends?|
  ${MONTH})\b|
  (?:假日|假期|周末)(?:除外|以外|之外|不)|除了?(?:法定)?(?:节假日|假期|周末)`;

/** A rule that lacks its exception, or a second repeat, would come due on the wrong days. */
function hasUnreadException({ said, used }: Gathered, phrases: Placed[], text: string): boolean {
  const start = DAYS_LEFT_OUT.exec(text)?.index;
  const isUnread = start !== undefined && !used.some((phrase) => phrase.start <= start && start < phrase.end);
  const isLost = (phrase: Placed): boolean => !used.includes(phrase) && !phrase.staysInTitle && !!phrase.facts.repeat;
  // Of a range only the start is read, and an hourly repeat would go on through the night.
  const hasRange = used.some(
    ({ facts, start, end }) => facts.clock && /[到至~]| (?:to|till|until) |m-\d/.test(text.slice(start, end)),
  );
  const isHourly = typeof said.facts.repeat === 'object' && said.facts.repeat.frequency === 'HOURLY';
  return isUnread || (isHourly && hasRange) || phrases.some((phrase) => phrase.role === 'excluded' || isLost(phrase));
}

/** A refusal quotes what cannot be kept, and not the repeat alone. */
function withExceptions(used: Placed[], phrases: Placed[], folded: Folded): string {
  const leftOut = DAYS_LEFT_OUT.exec(folded.text);
  const others = phrases.filter(({ role, facts }) => role === 'excluded' || facts.repeat);
  const spans = [...used, ...others, ...(leftOut ? [spanOf(leftOut)] : [])];
  const [start, end] = [Math.min(...spans.map((span) => span.start)), Math.max(...spans.map((span) => span.end))];
  return decodeSlackText(rawOf(folded, start, end));
}

/** "Thursday, not Wednesday" has said all that it had to, once the day is read. */
function contrastsIn(phrases: Placed[], text: string): Span[] {
  return phrases.flatMap((phrase) => {
    const { before, after } = surroundings(text, phrase);
    const lead = phrase.role === 'excluded' && /(?:,? \(?not(?: on| at)? |,?不是)$/.exec(before)?.[0];
    const close = /^\)?(?=$|[,.;!])/.exec(after)?.[0];
    if (!lead || close === undefined || /\b(?:but|and|if)$/.test(before.slice(0, -lead.length))) return [];
    return { start: phrase.start - lead.length, end: phrase.end + close.length };
  });
}

function isRuledOut({ due }: Timing, phrases: Placed[], calendar: Calendar): boolean {
  const dayOf = (moment: Due): string => wallClock(moment, calendar.zone).slice(0, 10);
  return phrases.some(({ role, facts }) => {
    const other = role === 'excluded' && !namesTime(facts) && resolveOnce({ facts, words: '' }, calendar).due;
    return due && other && dayOf(due) === dayOf(other);
  });
}

function repeating(chosen: Gathered, phrases: Placed[], folded: Folded, calendar: Calendar): Found {
  const { said, used } = chosen;
  const { bounds, spans } = boundsOf(phrases, folded.text, calendar);
  const start = phrases.find(({ role }) => role === 'start')?.facts;
  const facts = namesTime(said.facts) ? said.facts : { ...said.facts, clock: start?.clock, part: start?.part };
  const isUnsupported = hasUnreadException(chosen, phrases, folded.text);
  const repeat = isUnsupported ? 'unsupported' : facts.repeat;
  const words = isUnsupported ? withExceptions(used, phrases, folded) : said.words;
  return {
    timing: resolveRepeat({ ...said, words, facts: { ...facts, repeat } }, bounds, calendar),
    spans: [...extentsOf(used), ...spans],
  };
}

/** Phrases of equal standing that disagree become options, unless only one of them can be meant. */
function once(chosen: Gathered, candidates: Placed[], folded: Folded, calendar: Calendar): Found {
  const { main, used } = chosen;
  const gapTo = (other: Placed): Span => ({ start: main.extent.end, end: other.extent.start });
  const isAlternative = (other: Placed): boolean => OR.test(folded.text.slice(main.extent.end, other.extent.start));
  const foundBy = (gathered: Gathered): Found => ({
    timing: resolveOnce(gathered.said, calendar),
    spans: extentsOf(gathered.used),
  });
  const rivals = candidates.filter(
    (other) => !used.includes(other) && (rankOf(other) === rankOf(main) || isAlternative(other)),
  );
  const first = foundBy(chosen);
  const open = [first, ...rivals.map((rival) => foundBy(gather(rival, used.slice(1), folded)))].filter(
    ({ timing }) => !timing.problem,
  );
  const dues = [...new Set(open.flatMap(({ timing }) => timing.due ?? timing.options))];
  if (open.length < 2 || dues.length < 2) return open[0] ?? first;
  const alternatives = rivals.filter(isAlternative);
  return {
    timing: { ...first.timing, due: null, problem: null, options: dues.slice(0, MAX_OPTIONS).sort() },
    // Unless they are plain alternatives, one of the phrases belongs to the title, and it is not known which.
    spans: alternatives.length > 0 ? [...first.spans, ...extentsOf(alternatives), ...alternatives.map(gapTo)] : [],
  };
}

const UNITS = part`(?:minute|hour|day|night|week|weekend|fortnight|month|quarter|year)s?`;
const TIME_BEFORE = pattern`(?:\b(?:every|each|next|last|previous|following|past|mid|half|quarter (?:to|past))|
  \b(?:${UNITS}|\d+(?:st|nd|rd|th)) (?:after|before|from|of|following|prior to)(?: the)?) $|\d[:/-]$|[年月第每]$`;
const TIME_AFTER = pattern`^(?:,? (?:(?:of|in) )?(?:19|20)\d\d(?=$|[,.?!]| at )|[:/-]\d|
  [ ](?:ago|later|earlier|after next|before last|o'clock|[ap]m|(?:(?:of|in) )?(?:next|last|this|the following) ${UNITS})\b(?!')|
  号|\d+分|的?[前后][\d一两二三]+天)`;
const TOUCHES = /^,? ?(?:(?:of|in|on|after|before|from) )?(?:the )?$|^[的之前后]{1,3}$/;

/** Words of time stand right beside those that were read, and may change their sense. */
function isHalfRead({ used }: Gathered, phrases: Placed[], text: string): boolean {
  const unused = phrases.filter((phrase) => !used.includes(phrase) && !phrase.staysInTitle);
  return used.some((phrase) => {
    const { before, after } = surroundings(text, phrase);
    const gaps = unused.map(({ start, end }) => text.slice(Math.min(end, phrase.end), Math.max(start, phrase.start)));
    return (
      !phrase.staysInTitle &&
      (TIME_BEFORE.test(before) || TIME_AFTER.test(after) || gaps.some((gap) => TOUCHES.test(gap)))
    );
  });
}

/** The time that a text gives for its to-do. `isContent` rules out phrases that are part of what the text says. */
export function findTiming(folded: Folded, calendar: Calendar, isContent?: (phrase: Placed) => boolean): FoundTiming {
  const phrases = placePhrases(findPhrases(folded.text).slice(0, MAX_PHRASES), folded.text).filter(
    (phrase) => !isContent?.(phrase),
  );
  const candidates = candidatesAmong(phrases, calendar);
  const [main] = candidates;
  if (!main) return { timing: noTiming(), spans: [], isDeadline: false };
  const chosen = gather(main, candidates, folded);
  const found = chosen.said.facts.repeat
    ? repeating(chosen, phrases, folded, calendar)
    : once(chosen, candidates, folded, calendar);
  if (isRuledOut(found.timing, phrases, calendar)) return { timing: noTiming(), spans: [], isDeadline: false };
  const { due, recurrence, problem } = found.timing;
  if (due && !problem && isHalfRead(chosen, phrases, folded.text))
    found.timing = recurrence
      ? { ...found.timing, due: null, recurrence: null, problem: { kind: 'unsupported', words: chosen.said.words } }
      : { ...found.timing, due: null, options: [due] };
  if (found.timing.due) found.spans.push(...contrastsIn(phrases, folded.text));
  return { ...found, isDeadline: chosen.used.some(({ role }) => role === 'deadline') };
}
