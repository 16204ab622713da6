import { addDays, type Due, hasTime, inZone, today } from '../../lib/time/due.ts';
import type { ReadingContext } from '../../lib/time/reading.ts';
import { readLeadingTime } from '../../lib/time/time-alone.ts';
import { MAX_ORDER_LENGTH } from '../todos/asking.ts';

const OUT =
  /^(?:(?:i['’]?m|i am|i['’]ll be|i will be) )?(?:out of (?:the )?office|out sick|off sick|ooo|out|away|off|on (?:vacation|holiday|(?:[a-z]+ )?leave|pto))\b[ ,:]{0,3}(?<when>.*)$/i;
const TAKING_OFF = /^(?:(?:i['’]?m|i am|i['’]ll be) )?taking (?<when>.+) off$/i;
const OUT_CHINESE =
  /^我?(?:从?(?<from>.{1,20}?)(?:起|开始)?)??(?:要|在)?(?:休假|请假|不在|出差(?=直?到|至))了?[,，]?(?:(?:直?到|至)(?<until>.{1,20}?)(?:为止)?|(?<back>.{1,20})回来|(?<span>[\d一二两三四五六七八九十]{1,3}[天周]))?$/;
const LINK = /\b(?:until|till|til|back(?: on)?|through|thru|to|for) /i;
/** Between two times, and not within 2026-10-26. */
const RANGE = /(?<=\w)(?<!\d{4}|\d{4}-\d\d) ?[-–~] ?(?=\w)| (?:and|&amp;) /i;

/** `back` is the day or the moment of return. `unclear` is plainly an absence, with times that cannot be read. */
export type Away = { from: Due | null; back: Due } | 'unclear';

/** "Out until Monday", "away from Oct 26 through Oct 30", "off tomorrow", 休假到下周一. */
export function readAway(whole: string, context: ReadingContext): Away | null {
  if (whole.length > MAX_ORDER_LENGTH) return null;
  const text = whole.trim().replace(/[.!。！]$/, '');
  const zh = OUT_CHINESE.exec(text)?.groups;
  const when = zh ? asEnglish(zh) : (OUT.exec(text) ?? TAKING_OFF.exec(text))?.groups?.when;
  if (when === undefined) return null;
  const timeIn = (words: string, now = context.now): Due | null => {
    const found = readLeadingTime(words, { ...context, now });
    return found?.rest === '' && !found.timing.recurrence ? found.timing.due : null;
  };
  const dayAfter = (due: Due): Due => (hasTime(due) ? due : addDays(due, 1));

  const week = /^(?:for )?(?:all |(?:the )?rest of )?(the|this|next) week$/i.exec(when)?.[1];
  if (week) {
    const day = today(context.now, context.zone);
    const monday = addDays(day, 8 - inZone(day, context.zone).weekday);
    return /next/i.test(week) ? { from: monday, back: addDays(monday, 7) } : { from: null, back: monday };
  }
  // Of a range the time reader keeps only the start, so each end is read by itself.
  const joint = LINK.exec(when) ?? RANGE.exec(when);
  const link = joint?.[0].trim();
  const start = when.slice(0, joint?.index).replace(/^(?:from|on) |,? $/gi, '');
  const end = joint ? when.slice(joint.index + joint[0].length) : '';
  const from = start === '' ? null : timeIn(start);
  // "Off to lunch" says where, and not until when.
  if (start === '' ? /^to$/i.test(link ?? '') : !from) return null;
  if (from && !link) return hasTime(from) ? 'unclear' : { from, back: dayAfter(from) };
  if (!link) return /^(?:i|ooo|out$)/i.test(text) ? 'unclear' : null;
  const since = from ? new Date(Math.max(+context.now, +inZone(from, context.zone))) : context.now;
  const isDayOfMonth = from && !hasTime(from) && /^\d\d?$/.test(end);
  const last = timeIn(/^for$/i.test(link) ? `in ${end}` : isDayOfMonth ? `the ${end}th` : end, since);
  // "Out for delivery" and 出差到上海 are no absences.
  if (!last) return (/^(?:to|for)$/i.test(link) && !from) || text.includes('出差') ? null : 'unclear';
  // The 2 of "2-6 Nov" is no time of day, and "Monday and Friday" is two absences.
  if (/^\d+$/.test(start) && !hasTime(last)) return 'unclear';
  if (/^(?:and|&amp;)$/i.test(link) && (!from || last !== dayAfter(from))) return 'unclear';
  if (!/^(?:until|till?|back|for)/i.test(link)) return { from, back: dayAfter(last) };
  // Said on a Monday, "until Monday" is the next one.
  const weekLater = last === today(since, context.zone) && addDays(last, 7);
  const meansNextWeek = weekLater && timeIn(end, inZone(addDays(last, 1), context.zone).toJSDate()) === weekLater;
  return { from, back: meansNextWeek ? weekLater : last };
}

function asEnglish({ from = '', until, back, span }: Record<string, string | undefined>): string {
  const [first = '', last] = from.split(/到|至/);
  if (last) return `${first} through ${last}`;
  const end = until ?? back ?? (span && `${span}后`);
  return end ? `${from} until ${end}`.trim() : from.replace(/^下周$/, 'next week').replace(/^[这本]周$/, 'this week');
}
