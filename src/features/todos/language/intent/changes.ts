import { after, type Folded, shown, slice, spanOf, strip, tidy, without } from '../../../../lib/text/fold.ts';
import { anyOf, pattern } from '../../../../lib/text/pattern.ts';
import type { Calendar } from '../../../../lib/time/calendar.ts';
import { DURATION as ENGLISH_DURATION, englishDuration } from '../../../../lib/time/en/offsets.ts';
import type { Offset } from '../../../../lib/time/facts.ts';
import { saysTime } from '../../../../lib/time/reading.ts';
import { findRepeatEnd } from '../../../../lib/time/repeat/end.ts';
import { moveDay } from '../../../../lib/time/resolve-day.ts';
import { readTimeAlone } from '../../../../lib/time/time-alone.ts';
import { DURATION as CHINESE_DURATION, chineseDuration } from '../../../../lib/time/zh/offsets.ts';
import { findNotice } from '../draft/notice.ts';
import { findPriority, priorityNamed } from '../draft/priority.ts';
import { findTags, normalTag } from '../draft/tags.ts';
import type { TodoChanges } from '../reading.ts';

export interface FoundChanges {
  changes: TodoChanges;
  /** The words that were no change: the name of the to-do, or a new title. */
  rest: Folded;
}

const NEW_TITLE = pattern`
  (?:^| )(?:title|name)(?: ?[:=] ?| to | is | should be | )|^(?:call|name|title) (?:it|this) |
  的?(?:标题|名字|名称)(?:[改换设][成为]|[:是为])?|改名[为成叫]?|重命名[为成]?`;
const NEW_DESCRIPTION = pattern`
  (?:^| )(?:description|desc|notes?|details)(?: ?[:=] ?| to | is )|
  ^(?:description|desc|note) |^add (?:an? )?(?:note|comment|description)(?: ?[:,-] ?| that | saying | )|^(?:加|补充)一?[个条]?备注:?|
  的?(?:描述|备注)(?:[改换设][成为]|[:是为])|
  ^(?:描述|备注)`;
const NO_DUE = pattern`
  \b(?:no|without|(?:remove|clear|drop|unset)(?: the| its)?) (?:due date|due time|due|date|deadline)\b
  (?: (?:from|of|on|for)\b)?|\bsomeday$|
  的?(?:取消|去掉|清除|删除|不设|没有|不要)(?:截止)?(?:日期|时间|期限)`;
const UNTAG = /\b(?:untag|remove (?:the )?tags?)(?: it)? |(?:^| )-(?=#)|\bremove (?=#)|(?:去掉|移除|删除|取消)标签:?/;
const TAG =
  /\b(?:add (?:the |a )?tags?|tag(?:s|ged)?)(?: it| this)?(?: with| as|:)? |(?:添加|加上?|打上?)个?标签:?|标签[:为]/;
const SHIFT = pattern`
  (?:\b(?<lead>back|forward|up|out|earlier|later|ahead) )?(?:\bby )?(?<![a-z0-9]|\bin )(?<english>${ENGLISH_DURATION})
  (?: (?<trail>later|earlier|sooner|back|forward))?$|
  (?<verb>推迟|延后|延期|延迟|顺延|往后[推挪延]?|推后|提前|往前[提挪]?)(?<chinese>${CHINESE_DURATION})$`;
const JOINING_WORD = anyOf('and to it its as be is due date time deadline for make set the instead then');
const JOINING = pattern`^(?:${JOINING_WORD}\b[ ,]*|[,到为成至的]|时间|日期){1,8}$`;

function shiftOf(offset: Offset, calendar: Calendar): TodoChanges['shift'] {
  const days = moveDay(calendar.today, offset, calendar) - calendar.today;
  return { days, minutes: Math.round((offset.seconds ?? 0) / 60) };
}

function tagsNamed(words: Folded): string[] {
  return shown(words)
    .split(/[\s,，、]+/)
    .filter((word) => word !== '' && word !== 'and')
    .map(normalTag);
}

/** Changes whose value is all the rest of the text. */
function findOpenEnded(folded: Folded): FoundChanges | null {
  const readers: [RegExp, (value: Folded) => TodoChanges | null][] = [
    [NEW_TITLE, (value) => ({ title: shown(tidy(value)) })],
    [NEW_DESCRIPTION, (value) => ({ description: shown(value) })],
    [UNTAG, (value) => ({ removeTags: tagsNamed(value) })],
    [TAG, (value) => ({ addTags: tagsNamed(value) })],
  ];
  const found = readers.flatMap(([opening, read]) => {
    const match = opening.exec(folded.text);
    const changes = match && read(slice(folded, spanOf(match).end));
    return match && changes ? { changes, index: match.index } : [];
  });
  const [first] = found.sort((a, b) => a.index - b.index);
  return first ? { changes: first.changes, rest: slice(folded, 0, first.index) } : null;
}

function findShift(folded: Folded, calendar: Calendar): FoundChanges | null {
  const match = SHIFT.exec(folded.text);
  if (!match || /\b(?:every|each) $/.test(folded.text.slice(0, match.index).slice(-6))) return null;
  const { lead, trail, verb, english, chinese = '' } = match.groups ?? {};
  const sign = /forward|up|earlier|sooner|ahead|前/.test(lead ?? trail ?? verb ?? '') ? -1 : 1;
  const offset = english ? englishDuration(english, sign) : chineseDuration(chinese, sign);
  return { changes: { shift: shiftOf(offset, calendar) }, rest: slice(folded, 0, match.index) };
}

/** "Friday 2pm, high priority", "title New words", "back an hour". */
export function findChanges(folded: Folded, calendar: Calendar, openEnded = findOpenEnded(folded)): FoundChanges {
  const ending = findRepeatEnd(openEnded?.rest ?? folded, calendar);
  const changes: TodoChanges = { ...openEnded?.changes, ...ending?.end };
  let rest = ending?.rest ?? openEnded?.rest ?? folded;
  const notice = findNotice(rest, calendar);
  if (notice) [changes.remindBefore, rest] = [notice.minutes, notice.rest];

  const { tags, spans: tagSpans } = findTags(rest);
  if (tags.length > 0) changes.addTags = [...tags, ...(changes.addTags ?? [])];
  const { priority, spans } = findPriority(rest);
  if (priority && spans.length > 0) changes.priority = priority;
  const noDue = NO_DUE.exec(rest.text);
  if (noDue) changes.clearDue = true;
  rest = tidy(without(rest, [...tagSpans, ...spans, ...(noDue ? [spanOf(noDue)] : [])]));

  const shift = findShift(rest, calendar);
  const time = shift ? null : readTimeAlone(rest, calendar);
  if (time && saysTime(time.timing)) changes.timing = time.timing;
  rest = shift?.rest ?? time?.rest ?? rest;
  const level = priorityNamed((after(rest, /^(?:priority )?(?:to|as) |^优先级/) ?? rest).text);
  if (level) return { changes: { ...changes, ...shift?.changes, priority: level }, rest: slice(rest, 0, 0) };
  return { changes: { ...changes, ...shift?.changes }, rest: strip(rest, JOINING) };
}

export function hasChanges(changes: TodoChanges): boolean {
  return Object.keys(changes).length > 0;
}

/** New text aside, no changes take longer to say. */
const LONGEST_CHANGES = 2000;

/** The changes, when the text holds nothing else. */
export function onlyChanges(folded: Folded, calendar: Calendar): TodoChanges | null {
  const openEnded = findOpenEnded(folded);
  if ((openEnded?.rest ?? folded).text.length > LONGEST_CHANGES) return null;
  const { changes, rest } = findChanges(folded, calendar, openEnded);
  return rest.text === '' && hasChanges(changes) ? changes : null;
}
