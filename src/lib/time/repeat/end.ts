import { type Folded, fold, slice, spanOf, strip } from '../../text/fold.ts';
import { CHINESE_NUMBER, chineseNumber, englishNumber, NUMBER_WORD } from '../../text/numbers.ts';
import { part, pattern } from '../../text/pattern.ts';
import type { Calendar } from '../calendar.ts';
import { DURATION as ENGLISH_DURATION, englishDuration } from '../en/offsets.ts';
import type { Timing } from '../reading.ts';
import { moveDay } from '../resolve-day.ts';
import { readTimeAlone } from '../time-alone.ts';
import { DURATION as CHINESE_DURATION, chineseDuration } from '../zh/offsets.ts';

/** When a repeat that already exists should end. */
export interface RepeatEnd {
  /** Its last local day. */
  until?: string;
  /** What the same words mean for something that never repeated. */
  orDue?: Timing;
  goesOn?: { times: number } | { days: number } | 'forever';
}

const CHINESE_STOP = part`就?(?:为止|止|结束|停止?)了?|[以之]?后就?(?:不用|不要|别|不)再?(?:提醒我?|重复)了?`;
const STOP = pattern`(?:${CHINESE_STOP})$`;
const UNTIL = pattern`
  (?:^| )(?:to )?(?:(?:only )?(?:repeat(?:s|ing)? (?:it )?|keep (?:it )?going )?(?:(?:up )?until|till?|through|thru|up to(?= \D|.*/))|
  (?:stop|end)(?:s|ing)?(?: repeating| it)? (?:on|after)|(?:end(?:s|ing| date| it)?(?! of)|last (?:day|one)(?! of))(?: to| is| on)?) |
  (?:只?重复到|持续到|一?直到|截止?[到至])|改?[到至](?=.{2,20}(?:${CHINESE_STOP})$)|^(?=[^到至]{2,20}(?:${CHINESE_STOP})$)`;
const GOES_ON = pattern`(?:
  (?:^| )(?:(?:repeat|continue|keep)(?: it)?(?: going| repeating)? )?(?:
    (?:(?:just|only) )?(?<times>\d{1,3}|${NUMBER_WORD}) more times?|
    for (?=another|\S+ more)(?:another )?(?<english>${ENGLISH_DURATION})|
    (?<forever>forever|indefinitely|(?:no|(?:remove|clear) (?:the|its)) end date))|
  再(?:重复|提醒我?|持续)(?:(?<chineseTimes>${CHINESE_NUMBER})次|(?<chinese>${CHINESE_DURATION}))|
  (?<always>一直重复(?:下去)?|(?:取消|去掉|不设)结束日期))$`;

/** Finds "until Jan 8", "5 more times" or "no end date". `rest` is the text without it. */
export function findRepeatEnd(folded: Folded, calendar: Calendar): { end: RepeatEnd; rest: Folded } | null {
  const more = GOES_ON.exec(folded.text);
  const goesOn = more && extentOf(more.groups ?? {}, calendar);
  if (more && goesOn) return { end: { goesOn }, rest: slice(folded, 0, more.index) };

  // With a new repeat, the end is read as part of that.
  const match = /every|每/.test(folded.text) ? null : UNTIL.exec(folded.text);
  if (!match) return null;
  const words = strip(slice(folded, spanOf(match).end), STOP);
  const { timing, rest } = readTimeAlone(words, calendar);
  // The day has to follow at once: "go through the invoices Friday" ends nothing.
  const followsAtOnce = rest.text === '' || (match[0] !== '' && words.text.endsWith(rest.text));
  if (!timing.due || !followsAtOnce) return null;
  const mayBeDue = !/repeat|stop|重复|提醒|停/.test(folded.text);
  return {
    end: { until: timing.due.slice(0, 10), ...(mayBeDue && { orDue: timing }) },
    rest: fold(`${slice(folded, 0, match.index).raw} ${rest.raw}`.trim()),
  };
}

function extentOf(said: Record<string, string | undefined>, calendar: Calendar): RepeatEnd['goesOn'] | null {
  if (said.forever || said.always) return 'forever';
  const times = said.times ? englishNumber(said.times) : said.chineseTimes && chineseNumber(said.chineseTimes);
  if (typeof times === 'number') return times > 0 && times < 1000 ? { times } : null;
  const offset = said.english ? englishDuration(said.english) : chineseDuration(said.chinese ?? '');
  const days = moveDay(calendar.today, offset, calendar) - calendar.today;
  return days > 0 ? { days } : null;
}
