import { decodeSlackText } from '../../lib/text/slack-entities.ts';
import { hasTime, inZone } from '../../lib/time/due.ts';
import type { ReadingContext } from '../../lib/time/reading.ts';
import { readLeadingTime } from '../../lib/time/time-alone.ts';
import { readUntil } from '../../lib/time/until.ts';
import { withoutPadding } from '../tools/language/aliases.ts';

const MAX_DAYS = 366;
const PERSON = /^[\s,，、]*(?:(?:and|then)\s+)?<@([UW]\w+)(?:\|[^<>]*)?>/;
const PERIOD =
  /^[\s,]*(?:(daily|every day|每天)|(weekly|every week|每周)|(fortnightly|biweekly|every other week|每两周)|(?:every\s+|每)(\d{1,3})\s*(days?|weeks?|天|周))(?![a-z])/i;
const FROM = /^[\s,]*(?:from|starting|starts|on|at|从)\s*/i;

export const ROTA_NAME = /^[\p{L}\d][\p{L}\d_-]{0,39}$/u;

export type RotaOrder =
  | { kind: 'show' | 'delete' | 'clear' }
  | { kind: 'set'; people: string[]; days: number; start: Date }
  | { kind: 'override'; person: string; from: Date; until: Date | null }
  | { kind: 'tell'; text: string }
  | { kind: 'unreadable'; what: 'usage' | 'time' };

/** What follows `/errand rota NAME`, as Slack sent it. */
export function readRotaOrder(text: string, context: ReadingContext): RotaOrder {
  const [, word = '', rest = ''] = /^(\S*)\s*([\s\S]*)$/.exec(text.trim()) ?? [];
  if (word === '') return { kind: 'show' };
  if (/^(?:delete|remove|删除)$/i.test(word) && rest === '') return { kind: 'delete' };
  if (/^(?:tell|提醒)$/i.test(word) && rest !== '') return { kind: 'tell', text: decodeSlackText(rest) };
  if (/^(?:override|cover|代班)$/i.test(word))
    return /^(?:clear|off|none|取消)$/i.test(rest) ? { kind: 'clear' } : readOverride(rest, context);

  const people: string[] = [];
  let left = text;
  for (let found = PERSON.exec(left); found?.[1]; found = PERSON.exec(left)) {
    people.push(found[1]);
    left = left.slice(found[0].length);
  }
  const [period = '', daily, , fortnightly, count, unit = ''] = PERIOD.exec(left) ?? [];
  const days = daily ? 1 : fortnightly ? 14 : count ? Number(count) * (/^[w周]/i.test(unit) ? 7 : 1) : 7;
  const after = left.slice(period.length).trim();
  if (people.length === 0 || days < 1 || days > MAX_DAYS || (after !== '' && !period && !FROM.test(after)))
    return { kind: 'unreadable', what: 'usage' };
  if (after === '') return { kind: 'set', people, days, start: context.now };
  const start = readStart(after.replace(FROM, ''), context);
  return start?.rest === '' ? { kind: 'set', people, days, start: start.at } : { kind: 'unreadable', what: 'time' };
}

function readOverride(text: string, context: ReadingContext): RotaOrder {
  const [mention = '', person] = PERSON.exec(text) ?? [];
  if (!person) return { kind: 'unreadable', what: 'usage' };
  const times = text.slice(mention.length).trim();
  const [begins = '', ...ends] = FROM.test(times)
    ? times.replace(FROM, '').split(/\s(?=(?:until|till|to|for)\s)|(?=到|至)/i)
    : ['', times];
  const start = begins === '' ? { at: context.now, rest: '' } : readStart(begins, context, '00:00');
  const end = start && readUntil(ends.join(' '), { ...context, now: start.at });
  if (start?.rest !== '' || !end || 'unreadable' in end || end.rest !== '') return { kind: 'unreadable', what: 'time' };
  return { kind: 'override', person, from: start.at, until: end.until };
}

function readStart(text: string, context: ReadingContext, usualTime = '09:00'): { at: Date; rest: string } | null {
  const found = readLeadingTime(text, context);
  const due = found?.timing.due;
  return due
    ? { at: inZone(hasTime(due) ? due : `${due}T${usualTime}:00`, context.zone).toJSDate(), rest: found.rest }
    : null;
}

const WHO =
  /^(?:who(?:['’]?s| is)|whos)\s+(?:currently\s+)?(?:on[- ]?call|on duty|on the)(?<rest>.{0,80}?)\s*[?.!]*$|^(?<before>.{0,20}?)(?:是)?谁(?:在)?(?:值班|on[- ]?call)[啊呢]?[?？]?$/i;

/** "Who is on call for db tomorrow?" gives "for db tomorrow". Null if it is no such question. */
export function askedWhoIsOnCall(text: string): string | null {
  const groups = text.length <= 120 ? WHO.exec(withoutPadding(text))?.groups : undefined;
  return groups ? (groups.rest ?? groups.before ?? '').trim() : null;
}

const REMIND =
  /^remind\s+(?:(?<any>whoever(?:['’]s| is) on[- ]?call|the on[- ]?call(?: person| engineer)?|on[- ]call)(?:\s+for\s+(?<of>[^\s,]+?)(?=\s+(?:to|every|on|at|tomorrow|in)\b))?|(?:the\s+)?(?:rota:|@)?(?<name>[^\s,]+)(?:\s+rota)?)[\s,]+(?<rest>[\s\S]+)$|^提醒(?<zh>值班的?人员?|值班)(?<zhRest>[\s\S]+)$/i;

/** "Remind oncall to …". With `name` null, it means whichever rota there is. */
export function readRotaReminder(text: string): { name: string | null; rest: string } | null {
  const { name, of, rest, zhRest } = REMIND.exec(text.replace(/^(?:please|can you|could you),?\s+/i, ''))?.groups ?? {};
  const what = rest ?? zhRest;
  return what === undefined || /^(?:me|us|myself)$/i.test(name ?? '')
    ? null
    : { name: (name ?? of)?.toLowerCase() ?? null, rest: what };
}
