import { fold } from '../../../lib/text/fold.ts';
import { idInToken } from '../../../lib/text/slack-entities.ts';
import { calendarOf } from '../../../lib/time/calendar.ts';
import { inZone, wallClock } from '../../../lib/time/due.ts';
import type { ReadingContext, Timing } from '../../../lib/time/reading.ts';
import { readTiming } from '../../../lib/time/time-alone.ts';
import { type CutTime, cutTime, REPEAT_WORD } from './schedule-time.ts';

export type Destination =
  | { kind: 'unsaid' | 'here' | 'direct' }
  | { kind: 'channel'; id: string }
  /** "#team" typed as plain text, which Slack did not resolve. */
  | { kind: 'unresolved'; name: string };

export interface ScheduleRequest {
  timing: Timing;
  to: Destination;
  /** What to ask each time. */
  text: string;
  /** The time came first. */
  leads: boolean;
  /** The time may only be part of a name, as in "weekly report". */
  mayBeName: boolean;
}

export interface ScheduleChange {
  action: 'pause' | 'resume' | 'remove' | 'runs';
  /** Its number, or words of its request. */
  which: string;
}

const COURTESY = /^(?:(?:please|(?:can|could|would) you)[, ]+|请|請|麻烦你?)+/i;
const COMMAND =
  /^(?<slash>\/errand\s+)?schedules?\b(?<colon>\s*:)?\s*|^(?<create>创建|新建|添加|设置)?定[时時](?:任[务務]|(?=\s*[:：]))(?<mark>\s*[:：])?\s*/i;
const OPENS_WITH_TIME =
  /^(?:to(?:morrow|day|night)|(?:at|in) (?:\d|an? |noon)|on |next |this |(?:mon|tues|wednes|thurs|fri|satur|sun)day|\d|[今明后後下周週星半早晚])/i;
/** Left over from "every day at 25", which must not become nine o'clock. */
const UNREAD_CLOCK = /^(?:at|and) \d|^\d+[点:]/i;
const PERIOD_ALONE = /^(?:\w+ly|weekdays|每[日周月]|工作日)$/;
const NAMES_ERRAND_WORK = /\btemplate\b|模[板版]|\/(?:errand|todo) /i;

/** How plainly a text asks for a schedule, and the text without the words that say so. Null if it cannot be one. */
export function scheduleOpening(
  said: string,
  isCommand: boolean,
): { form: 'explicit' | 'verb' | 'bare'; text: string; polite: boolean } | null {
  const text = said.replace(COURTESY, '');
  const polite = text !== said;
  const command = COMMAND.exec(text);
  if (command) {
    const { slash, colon, create, mark } = command.groups ?? {};
    const form = isCommand || slash || colon || create || mark ? 'explicit' : 'verb';
    return { form, text: text.slice(command[0].length), polite };
  }
  const mayBe = REPEAT_WORD.test(text) || OPENS_WITH_TIME.test(text) || NAMES_ERRAND_WORK.test(text);
  return mayBe ? { form: 'bare', text, polite } : null;
}

const CHANNEL = String.raw`<#[^<>]{1,120}>|#[a-z][\w-]{0,80}`;
const PLACE = String.raw`${CHANNEL}|this channel|(?:my|our|a) dms?\b`;
const CHINESE_PLACE = `${CHANNEL}|这个频道|本频道|这里|私信`;
const IN_ENGLISH = String.raw`(?:(?:and |then )?(?:post|send|share)(?:ing)?(?: it| that| the results?)? )?(?:in|to|into) (${PLACE})|(?:and )?(?:post(?: it)? )(here)\b|(?:and )?(dm) (?:it to )?me\b`;
const IN_CHINESE = `(?:并且?|然后)?(?:把结果)?(?:发送?|推送|发布)[到至在] ?(${CHINESE_PLACE})(?: ?频道)?里?|在 ?(${CHINESE_PLACE})(?: ?频道)?里?|并?(私信)(?:发?给)?我`;
/** A condition may follow, and stays in the request. */
const CONDITION = '[,，]? ?(?:(?:but )?only |if |when |unless |[只仅有如])';
const PLACE_FIRST = new RegExp(`^(?:${IN_ENGLISH}|${IN_CHINESE})`, 'i');
const PLACE_LAST = new RegExp(`(?:(?<![a-z])(?:${IN_ENGLISH}|(here))|${IN_CHINESE})(?=$|${CONDITION})`, 'i');
const PLACE_AFTER_VERB = new RegExp(`(?<=^(?:post|send|share) )(?:in|to) (${PLACE}) `, 'i');

function destinationOf(place: string): Destination {
  if (place.startsWith('<')) return { kind: 'channel', id: idInToken(place) };
  if (place.startsWith('#')) return { kind: 'unresolved', name: place };
  return { kind: /dm|私信/i.test(place) ? 'direct' : 'here' };
}

function trimmed(text: string): string {
  return text.replace(/^[\s,，:：、]+|^[-–—] /, '').replace(/(?<![\s,，、。])[\s,，、。]+$/, '');
}

/** Only at an edge: elsewhere a channel is part of what is asked. */
function cutDestination(pieces: string[]): { to: Destination; pieces: string[] } {
  for (const [index, piece] of pieces.entries()) {
    const match = PLACE_FIRST.exec(piece) ?? PLACE_AFTER_VERB.exec(piece) ?? PLACE_LAST.exec(piece);
    if (!match) continue;
    const left = [piece.slice(0, match.index), piece.slice(match.index + match[0].length)].map(trimmed);
    return { to: destinationOf(match.slice(1).join('')), pieces: pieces.toSpliced(index, 1, ...left) };
  }
  return { to: { kind: 'unsaid' }, pieces };
}

/** On the night that skips 02:30 the first run is at 03:30, and the later ones must not take their hour from it. */
function withSpokenHour({ timing, words }: CutTime, context: ReadingContext): Timing {
  const { zone } = context;
  const first =
    timing.due && timing.stated.time && /^FREQ=(?!HOURLY)(?!.*BYHOUR)/.test(timing.recurrence ?? '') && timing.due;
  if (!first || inZone(first, zone).minus({ hours: 1 }).offset >= inZone(first, zone).offset) return timing;
  const { due } = readTiming(words, { ...context, now: inZone(first, zone).plus({ hours: 1 }).toJSDate() });
  return due ? { ...timing, due: first.slice(0, 10) + wallClock(due, zone).slice(10) } : timing;
}

/** `wire` is as Slack sent it, and so is the text that comes back. Null when it names no time. */
export function readScheduleRequest(wire: string, context: ReadingContext): ScheduleRequest | null {
  const cut = cutTime(fold(wire), calendarOf(context));
  if (!cut || UNREAD_CLOCK.test(cut.after.trim())) return null;
  // The full stop ends the sentence, unless it is a value of its own.
  const { to, pieces } = cutDestination([cut.before, cut.after.replace(/(?<=[\w>])\.$|^\.$/, '')].map(trimmed));
  const text = pieces
    .filter(Boolean)
    .join(' ')
    .replace(/^(?:run )?\/errand\s+|^(?:run )(?=\/todo )/i, '');
  return {
    timing: withSpokenHour(cut, context),
    to,
    text,
    leads: cut.before === '',
    mayBeName: PERIOD_ALONE.test(cut.words) && trimmed(cut.after) !== '',
  };
}

/** "Post the report" may be known as it stands, or only as "the report". */
export function wordingsOf(text: string): string[] {
  const plain = text.replace(COURTESY, '').replace(/^(?:to|and|then) |^(?:帮我|幫我|给我|自动)/i, '');
  const object = plain.replace(/^(?:post|send|share|run)(?: me| us)? |^(?:发送?|推送|把)/i, '');
  return [...new Set([text, plain, object, object.replace(/^(?:the|an?) /i, '')])];
}

const LIST =
  /^(?:\/errand\s+)?(?:(?:list|show)(?: me)? |what are )?(?:all )?(?:my )?(?:schedules|scheduled (?:tasks|requests|jobs))[.?]?$|^(?:查看|列出|显示)?(?:我的|所有|我有哪些)?定[时時]任[务務](?:列表)?[。？?]?$/i;
const ACTIONS: [ScheduleChange['action'], RegExp][] = [
  ['pause', /^(?:pause|suspend|disable|暂停|暫停)$/i],
  ['resume', /^(?:resume|unpause|enable|恢复|继续)$/i],
  ['remove', /^(?:remove|delete|cancel|stop|删除|取消|移除|停止)$/i],
  ['runs', /^(?:runs|history|show|查看)$/i],
];
const CHANGE_SENTENCE =
  /^(?:(?<verb>[a-z]+) (?:the |my )?schedule|(?<han>\p{Script=Han}{2})定[时時]任[务務])\s*(?<which>#?\d{1,6})[.。]?$/iu;
const CHANGE_COMMAND = /^(?<slash>\/errand\s+)?schedules?\s+(?<verb>\S+)(?:\s+(?<which>.{1,200}))?$/i;

export function asksForSchedules(text: string): boolean {
  return LIST.test(text);
}

export function readScheduleChange(said: string, isCommand: boolean): ScheduleChange | null {
  const text = said.replace(COURTESY, '');
  const command = CHANGE_COMMAND.exec(text)?.groups;
  const {
    verb,
    han,
    which = '',
  } = (isCommand || command?.slash ? command : null) ?? CHANGE_SENTENCE.exec(text)?.groups ?? {};
  const [action] = ACTIONS.find(([, words]) => words.test(verb ?? han ?? '')) ?? [];
  return action ? { action, which } : null;
}
