// Reads whom a request asks. The text is as Slack sent it, so a mention is a token and a typed "<@U1>" is not.

import { fold } from '../../lib/text/fold.ts';
import { calendarOf } from '../../lib/time/calendar.ts';
import { findPhrases } from '../../lib/time/chrono.ts';
import type { ReadingContext } from '../../lib/time/reading.ts';
import { readLeadingTime } from '../../lib/time/time-alone.ts';
import { lacksObject, ordersWorkOnThis } from './language/draft/pointing.ts';
import { readDraft } from './language/index.ts';
import { isPointer, type Opening, readDetails, readOpening } from './language/intent/hand-over.ts';
import { hasChineseTaskVerb, isImperative, startsWithTaskVerb } from './language/intent/task-words.ts';

/** Longer texts are never a short order, and are not searched. */
export const MAX_ORDER_LENGTH = 700;
const MAX_NAMES = 200;
/** The asker, among several names. */
export const ME = 'me';

const MENTION = String.raw`<@(?<person>[UW]\w+)(?:\|[^<>]{0,200})?>`;
const NAME = new RegExp(
  [
    MENTION,
    String.raw`(?<me>me\b(?= (?:and|&amp;) [<@]|, <)|(?<=(?:and|&amp;) )me\b|我(?= ?[和与跟、] ?<)|(?<=[和与跟] ?)我(?![们的]))`,
    String.raw`<!subteam\^(?<group>\w+)(?:\|[^<>]{0,200})?>`,
    String.raw`(?:whoever(?:['’]s| is) |the )?on[- ]?call(?: person| engineer)? for (?<of>[\w-]{1,40})`,
    String.raw`(?<any>(?:whoever(?:['’]s| is) |the |@)?on[- ]?call\b(?: person| engineer| rota)?|值班的?(?:人员?|同学|同事)?)`,
    String.raw`(?:rota:|@)(?<rota>\w[\w.-]{0,39})`,
    String.raw`the (?<the>[\w-]{1,40}) rota\b`,
  ].join('|'),
  'iy',
);
const BETWEEN = /[ ,，、]{0,4}(?:(?:and|&amp;|\+|和|与|跟|及) {0,2})?/iy;

/** The people, user groups and rotas that a text begins with, as `peopleIn` takes them. */
export function leadingNames(text: string): { names: string[]; rest: string } {
  const names: string[] = [];
  let end = 0;
  for (let at = 0; names.length < MAX_NAMES; at = BETWEEN.lastIndex) {
    NAME.lastIndex = at;
    const found = NAME.exec(text)?.groups;
    if (!found) break;
    const rota = found.any ? 'oncall:' : `rota:${found.of ?? found.rota ?? found.the}`;
    names.push(found.me ? ME : (found.person ?? found.group ?? rota));
    end = BETWEEN.lastIndex = NAME.lastIndex;
    BETWEEN.test(text);
  }
  return { names: [...new Set(names)], rest: text.slice(end).replace(/^[\s,，:：]+/, '') };
}

export function isPerson(name: string): boolean {
  return /^[UW]\w+$/.test(name);
}

export const COURTESY = /^(?:(?:hey|hi|please|pls|can you|could you|帮我)[, ]{0,3}){0,3}/i;
const POLITE =
  /^(?:(?:(?:can|could|would|will) you(?: both| all| two| each)?(?: please| pls)?|please|pls|plz),?\s+|请你?们?(?!问|假)|麻烦你?们?)/i;
const CHINESE_FAVOUR = /^(?:你?(?:能不能|能否|可不可以|可以|能)?帮(?:忙|我们?)|辛苦你?(?!了|啦))/;
const THANKS = /(?:[\s,，.。!！?？]{1,4}(?:thanks|thank you|thx|ty|谢谢)|好?吗)?[.。!！?？]{0,3}$/i;
const BY = /\b(?:by|before) \S|[\d一二三四五六日天号点底末班]之?前/i;
const isWorkByDate = (what: string): boolean =>
  BY.test(what) &&
  (startsWithTaskVerb(what) || (hasChineseTaskVerb(what) && !/[了过吗]|天前/.test(what.replace(/[今明后]天/, ''))));

/** What comes before the names, what has to follow them, and what else makes it a request and not a note. */
const ASKINGS: [opening: RegExp, link: RegExp, fits?: (what: string) => boolean][] = [
  [/^(?:ask|tell|get|assign|i need) (?:both )?/i, /^to\s+/i],
  // "Ask @ann for the keys tomorrow" is a to-do of one's own.
  [/^ask (?:both )?/i, /^for\s+/i, (what) => BY.test(what)],
  [/^ask (?:both )?/i, /^(?:if|whether) (?:they|she|he) (?:can|could) /i, isWorkByDate],
  [/^(?:(?:add|create|new) )?(?:an? )?(?:to-?do|task) for /i, /^(?:to )?/i],
  [/^(?:have|can|could) (?:both )?/i, /^(?:please )?/i, isWorkByDate],
  [/^assign(?: to)? /i, /^/],
  [/^(?:remind (?:both )?|提醒(?:一下)? ?)/i, /^/],
  [/^(?:请|让|叫|麻烦|安排) ?/, /^/],
  [/^/, POLITE],
  [/^/, CHINESE_FAVOUR, (what) => !/[了过的]$|了./.test(what.split(/[,，]/, 1)[0] ?? '')],
  [/^/, /^(?:(?:needs? |ha(?:s|ve) )?to )?/i, isWorkByDate],
];

/** A further person is named, who is no mention, is an alternative, or is asked for something else. */
const OTHERS =
  /^(?:\(?(?:and|or|&amp;|except|excluding|but not|other than|apart from) |或|除了)|(?:[,;]| and) <@\w+(?:\|[^<>]{0,200})?> (?:to|please|too|as well)\b/i;

const SOMEBODY = String.raw`(?:<[@!][^<>]+>|@?[\w.'’-]+(?: [\w-]+)?)`;
const JOINT = String.raw`(?:,? \(?(?:and|or|&amp;|plus|except(?: for)?|excluding|but(?: not)?|not|other than|apart from|without|minus) |, | ?/ ?)`;
/** Several are named, in a way that `leadingNames` cannot take. */
const ASKS_SEVERAL = new RegExp(
  `^(?:ask|tell|get) (?:either |both |one of )?(?<who>${SOMEBODY}(?:${JOINT}${SOMEBODY}){1,6})[),]? to `,
  'i',
);

export interface Asking {
  /** `ME` stands for the asker. */
  to: string[];
  what: string;
  isReminder: boolean;
  /** It is not plain who is to do what. */
  isUnclear: boolean;
  /** "Assign this to @ann by Friday". `which` is a to-do's number, or empty for a message or to-do in sight. */
  handsOver?: { which: string };
  /** "@ann take a look", which asks for something only if a message came with it. */
  needsSource?: boolean;
  /** "Give the keys to @ann by Friday" may as well be the asker's own to-do. */
  mayBeOwn?: boolean;
  /** The same request in words that the to-do rules read. */
  asReminder: string;
}

function asking(to: string[], what: string, isReminder: boolean, before = ''): Asking {
  const opening = /^\p{Script=Han}/u.test(what) ? '提醒<@U0> ' : `remind <@U0> ${isReminder ? '' : 'to '}`;
  return { to, what, isReminder, isUnclear: OTHERS.test(what), asReminder: before + opening + what };
}

/** "Ask @a and @b to …", "@a please …", "…, assign to @a", "tomorrow remind @a and @b to …". */
export function readAsking(whole: string, context: ReadingContext): Asking | null {
  const text = whole.trim().replace(COURTESY, '');
  const handed = readHandOver(text, context);
  if (handed && /^assign to /i.test(text)) return handed;
  const [, before = ''] = /^([^<]{1,60}?)(?:\b(?:remind|ask) |提醒|让|请)/i.exec(text) ?? [];
  const isTime =
    before !== '' && text.includes('<') && readLeadingTime(before.replace(/[\s,，]+$/, ''), context)?.rest === '';
  const from = isTime ? before.length : 0;
  for (const [opening, link, fits] of ASKINGS) {
    const lead = opening.exec(text.slice(from))?.[0];
    if (lead === undefined) continue;
    const { names, rest } = leadingNames(text.slice(from + lead.length));
    const what = rest.replace(link, '').replace(THANKS, '');
    if (names.some((name) => name !== ME) && link.test(rest) && what !== '' && (fits?.(what) ?? true))
      return asking(names, what, /^(?:remind|提醒)/i.test(lead), text.slice(0, from));
  }
  if (text.length > MAX_ORDER_LENGTH) return null;
  if (ASKS_SEVERAL.exec(text.slice(from))?.groups?.who?.includes('<'))
    return { ...asking([], text, false), isUnclear: true };
  const found = handed ?? readPointing(text, context);
  if (found) return found;
  const tail = ASSIGN_AT_END.exec(text.replace(/ \((assign [^()]+)\)$/i, ', $1'))?.groups;
  const to = tail && onlyNames(tail.to ?? '');
  return to && tail.what && !/remind me|提醒我/i.test(tail.what)
    ? asking(to, tail.what.replace(/^(?:add|添加) ?(?:a to-?do:? )?/i, ''), false)
    : addressedAtEnd(text, text !== whole.trim());
}

/** "Please review the plan by Friday @ann". A name that follows the time is the object of nothing. */
function addressedAtEnd(text: string, isPolite: boolean): Asking | null {
  const [, what = '', names = ''] = /^(.+?)[ ,?]{1,3}(<[@!].*)$/.exec(text.replace(THANKS, '')) ?? [];
  const to = onlyNames(names);
  if (!to) return null;
  const said = fold(what).text;
  const isOrder = startsWithTaskVerb(said) && !/^(?:add|remind)\b/.test(said) && (isPolite || BY.test(said));
  return isOrder && findPhrases(said).at(-1)?.end === said.length ? asking(to, what, false) : null;
}

/** "@ann take a look" and "for @ann, due Friday" leave it to another message to say what the work is. */
function readPointing(text: string, context: ReadingContext): Asking | null {
  const { names, rest } = leadingNames(text.replace(/^(?:(?:have|let|can|could|for|to) |给 ?)/i, ''));
  if (names.length === 0 || names.includes(ME)) return null;
  const order = rest.replace(THANKS, '');
  if (ordersWorkOnThis(readDraft(order, context).title) && !text.startsWith('给'))
    return { ...asking(names, order, false), needsSource: true };
  const isOnlyDetails = readDetails(rest, calendarOf(context)).notes.length === 0;
  return isOnlyDetails ? handOver({ what: '', lead: '', verb: 'send' }, names, rest, context) : null;
}

/** Where the names of a hand-over may begin. */
const BEFORE_NAMES = /\bto |给 ?|(?=<[@!])/gi;
const MOST_TRIED = 6;
/** After the names: somebody else, a condition, a second request or a list. */
const COMPLICATES =
  /<[@!]|^(?:['’]s\b|的|\(?(?:or|but not) |或|除了)|\b(?:if|unless|except|remind me)\b|如果|要是|除非|提醒我|\n[-*•] |^[-*•] .*\n/i;
/** "…and Tom", where "…and make it urgent" goes on with a detail. */
const TYPED_NAME = /^(?:(?:and|&amp;) [A-Z]|和)/;
const TELLS_OF_IT = /^[^,，]{0,6}[了过](?:$|[,，。.吗没])|^(?:吗|没有?)[?？]?$/;
const DUE = /\b(?:due|deadline)\b|截止/i;

/** "Assign this to @ann, due Friday", 转给 @ann 处理，明天截止, "fix the build, assign to @ann, high priority". */
function readHandOver(text: string, context: ReadingContext): Asking | null {
  if (text.length > MAX_ORDER_LENGTH) return null;
  for (const { index, 0: link } of [...text.matchAll(BEFORE_NAMES)].slice(0, MOST_TRIED)) {
    const { names, rest } = leadingNames(text.slice(index + link.length));
    const opening = names.length > 0 && !names.includes(ME) && readOpening(text.slice(0, index + link.length));
    if (!opening) continue;
    if (TELLS_OF_IT.test(rest)) return null;
    const isSetOff = /[,，\n]\s?$/.test(text.slice(0, text.length - rest.length).slice(-2));
    const found = workAfterNames(opening, names, rest, isSetOff, context) ?? handOver(opening, names, rest, context);
    return found && { ...found, isUnclear: COMPLICATES.test(rest) || TYPED_NAME.test(rest) };
  }
  return null;
}

/** "Assign to @ann: review the plan". */
function workAfterNames(
  { what, lead }: Opening,
  to: string[],
  rest: string,
  isSetOff: boolean,
  context: ReadingContext,
): Asking | null {
  const work = rest.replace(/^to /i, '').replace(THANKS, '');
  if (what !== '' || lead !== '' || readDetails(work, calendarOf(context)).notes.length === 0) return null;
  const { title } = readDraft(work, context);
  return lacksObject(title) || (isSetOff && !isImperative(fold(title).text)) ? null : asking(to, work, false);
}

function handOver({ what, lead, verb }: Opening, to: string[], rest: string, context: ReadingContext): Asking | null {
  const calendar = calendarOf(context);
  const isNumbers = /^#?\d(?:[#\d ,，、]|and )*$/.test(what);
  const isThis = !isNumbers && isPointer(readDraft(what, context).title);
  // A clause that comes first is the work, unless it holds only details or the asker's reasons.
  const isLedByWork = isThis && readDetails(lead, calendar).notes.length > 0 && !/^(?:i\b|sorry|我)/i.test(lead);
  const thing = isLedByWork ? lead : isThis || isNumbers ? '' : what;
  const ahead = readDetails([isLedByWork ? '' : lead, isThis ? what : ''].join(', '), calendar);
  const after = readDetails(rest.replace(/^\)/, ''), calendar);

  // "Give the keys to @ann tomorrow" is one's own. With a deadline or a priority it may be either.
  const isCarried = verb === 'send' || (verb === 'give' && thing !== '' && !after.namesWork);
  if (isCarried && after.marks.length === 0 && !BY.test(rest) && !DUE.test(rest)) return null;
  const line = [thing || 'this', after.time || ahead.time, ...after.marks, ...ahead.marks].filter(Boolean).join(', ');
  const notes = [...ahead.notes, ...after.notes].filter((note) => note !== what).join(', ');
  return {
    ...asking(to, `${line}\n${notes}`.trim(), false),
    ...(thing === '' && { handsOver: { which: isNumbers ? what : '' } }),
    needsSource: verb === 'send',
    // "Tomorrow, assign this to @ann" may say when to do the assigning.
    mayBeOwn: isCarried || (ahead.time !== '' && !DUE.test(lead)),
  };
}

/** "Remember to assign it to @ann" is a to-do of one's own. */
const ASSIGN_AT_END =
  /^(?<what>.*?[^\s,，;.-])(?:(?: ?[,，;.-] ?(?:and )?| and )assign(?: it| this)? to |(?<! to) assign to |[,，] ?(?:指派|分配|交|转)给 ?)(?<to>.+)$/i;

export function onlyNames(text: string): string[] | null {
  const { names, rest } = leadingNames(text.trim());
  return names.length > 0 && !names.includes(ME) && /^(?:please)?[.!。]?$/i.test(rest) ? names : null;
}
