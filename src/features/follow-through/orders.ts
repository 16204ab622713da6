import { COURTESY, isPerson, leadingNames, MAX_ORDER_LENGTH, ME, onlyNames } from '../todos/asking.ts';
import { isPointer } from '../todos/language/intent/hand-over.ts';
import type { TodoDraft } from '../todos/language/reading.ts';

/** `which` is a number, words of a title, or empty for "it". `to` is empty to unassign. */
export interface Assigning {
  which: string;
  to: string[];
  /** The time, priority and notes that were given with it. */
  details?: TodoDraft;
}

const ASSIGN = [
  /^(?:(?:re)?assign|delegate) (?:(?<which>.+) )?to (?<to>.+)$/i,
  /^(?:(?:re)?assign |(?:指派|分配) ?)(?<which>[^<]*?) ?(?:给 ?)?(?<to><.+|(?<= )me)$/i,
  /^(?:give|hand) (?<which>it|this|#\d+)(?: over)? to (?<to>.+)$/i,
  /^(?:把 ?(?<which>.+?) ?|(?<number>#?\d+) ?)?(?:指派|分配)给 ?(?<to>.+)$/,
  /^(?:把?(?<which>它|这个|这条) ?)?[转交]给 ?(?<to>.+)$/,
  /^(?:unassign|取消指派) ?(?<which>it|this|#?\d+)?$/i,
];

export function readAssigning(whole: string, me: string): Assigning | null {
  if (whole.length > MAX_ORDER_LENGTH) return null;
  const text = whole.trim().replace(COURTESY, '');
  for (const pattern of ASSIGN) {
    const found = pattern.exec(text)?.groups;
    if (!found) continue;
    const named = found.which ?? found.number ?? '';
    const which = isPointer(named) ? '' : named;
    const isMe = /^(?:me|myself|我)$/i.test(found.to ?? '');
    const to = found.to === undefined ? [] : isMe ? [me] : onlyNames(found.to);
    if (to) return { which, to };
  }
  return null;
}

export type Order =
  | { kind: 'assigned'; of?: string[] }
  | { kind: 'nudge'; to: string[]; words: string }
  | { kind: 'withdraw'; to: string[]; words: string }
  | { kind: 'calendar'; revoke: boolean }
  | { kind: 'back' };

const ASSIGNED =
  /^(?:(?:show |list )?(?:me )?(?:my )?(?:assigned|delegated)(?: to-?dos| tasks)?|waiting(?: for others)?|(?:what|who) am i (?:still )?waiting (?:for|on)|(?:show (?:me )?)?what (?:(?:have|did) i|i(?:['’]ve| have)?) (?:ask(?:ed)?|assign(?:ed)?|delegated?)(?: (?:of |to )?(?:others|people))?(?: for| to do)?|who(?: has| is|['’]s)?(?:n['’]t| not)? (?:accepted|answered|late|overdue)(?: yet)?|我(?:在等(?:什么|谁)|(?:指派|分配|转交|交给别人)的(?:待办|任务)?)|谁(?:还没有?)?接受了?|已指派)$/i;
const THEIRS = [
  /^(?:(?:show|list|what are|what['’]?s on|what is on)(?: me)? )?(?<who><[^<>]+>) ?(?:['’]s)? (?:open |overdue )?(?:to-?dos?(?: list)?|tasks|list|reminders)$/i,
  /^(?:(?:show|list)(?: me)?(?: the)?(?: to-?dos| tasks)?|assigned|to-?dos) (?:(?:of|for|to) )?(?<who><[^<>]+>)$/i,
  /^what(?:['’]s| is| does| did i ask| have i asked) (?<who><[^<>]+>) (?:working on|have(?: to do| open| due)?|owe me|to do|for)(?: today| tomorrow| this week)?$/i,
  /^what (?:did i|have i|is) (?:assign|delegate|give)(?:ed|d|n)? (?:to )?(?<who><[^<>]+>)$/i,
  /^(?:show|list|what|which|how many|any)\b[^<]{0,30}(?<who><[^<>]+>) ?['’]s (?:\w+ ){0,3}(?:to-?dos?|tasks|reminders|deadlines)\b[^<]*$/i,
  /^(?:does|has|did) (?<who><[^<>]+>) (?:have any(?:thing (?:due|open|overdue)| to-?dos| tasks)|accept(?:ed)?\b)[^<]*$/i,
  /^(?:查看|看看|看一下|显示|列出)? ?(?<who><[^<>]+>) ?(?:今天|明天|本周|这周)?(?:的|有哪些|有什么)(?:待办|任务)(?:事项|列表)?$/,
];
const CALENDAR =
  /^(?<revoke>(?:revoke|stop|turn off|disable|关闭|停用|撤销) ?)?(?:(?:show |get )?(?:my |the )?calendar (?:feed|link|address|url)|日历订阅|订阅日历)(?<off> off| revoke)?$/i;
const BACK = /^(?:i['’]?m back|i am back|back in (?:the )?office|(?:out|ooo|away) off|我回来了|销假)$/i;

const WITHDRAW =
  /^(?:(?:cancel|withdraw|retract|take back) (?:(?:my|the) (?:request|offer|ask)s? (?:to|for|of)|what i asked(?: of)?) |(?:撤回|取消|收回)我?[给对] ?(?=.*的(?:请求|转交)$))(?<rest>.+)$/i;

const ANYBODY = /^(?:|them|him|her|everyone|(?:everyone who|whoever|the one who)(?: is|['’]s) (?:late|overdue))$/i;

export function readOrder(whole: string, isCommand: boolean): Order | null {
  if (whole.length > MAX_ORDER_LENGTH) return null;
  const text = bare(whole);
  if (ASSIGNED.test(text) || (isCommand && /^assigned (?:all|open|done|overdue|list)$/i.test(text)))
    return { kind: 'assigned' };
  for (const pattern of THEIRS) {
    const of = onlyNames(pattern.exec(text)?.groups?.who ?? '');
    if (of) return { kind: 'assigned', of };
  }
  const calendar = CALENDAR.exec(
    isCommand ? text.replace(/^(?:calendar|ical|ics|feed|日历)(?=$| off| revoke)/i, 'calendar feed') : text,
  );
  if (calendar) return { kind: 'calendar', revoke: Boolean(calendar.groups?.revoke ?? calendar.groups?.off) };
  if (BACK.test(text) || (isCommand && /^back$/i.test(text))) return { kind: 'back' };

  const asked = leadingNames(WITHDRAW.exec(text)?.groups?.rest ?? '');
  const what = /^(?:|的(?:请求|转交)|(?:about|to|for) (?:the )?(.+))$/i.exec(asked.rest);
  if (what && asked.names.length > 0 && asked.names.every(isPerson))
    return { kind: 'withdraw', to: asked.names, words: what[1] ?? '' };

  const nudged = /^(?:nudge\b|催一下|催催|催)\s*(.*?)(?: again| now)?$/i.exec(text)?.[1];
  if (nudged === undefined) return null;
  const { names, rest } = leadingNames(nudged);
  if (names.includes(ME)) return null;
  if (names.length === 0 && ANYBODY.test(rest)) return { kind: 'nudge', to: [], words: '' };
  if (names.length === 0) return isCommand && /^#?\d+$/.test(rest) ? { kind: 'nudge', to: [], words: rest } : null;
  // "Nudge @ann tomorrow" is a to-do of one's own.
  const about = /^(?:$|(?:about|on|re|for) (?:the )?(.+)|关于(.+)|一下$)/i.exec(rest);
  return about && { kind: 'nudge', to: names, words: about[1] ?? about[2] ?? '' };
}

const CHASING = /^(?:(?<nudge>nudge)|ping|chase(?: up)?|poke|remind|follow up with) (?<rest>.+)$/i;
const QUESTION = /^(?:what|where|when|how|is|are|has|have|did|does)\b[^<]{0,40}(?<who><.+)$|^(?<first><.+[吗没])$/i;
const PROGRESS = /\b(?:done|finish(?:ed)?|accept(?:ed)?|(?:over)?due|late|open|status|progress)\b|完|接受/i;

/** Words that are an order only if the speaker has asked for such a thing: "ping @ann about the slides", "is @ann done?" */
export function readLooseOrder(whole: string): (Order & { kind: 'assigned' | 'nudge' }) | null {
  if (whole.length > MAX_ORDER_LENGTH) return null;
  const text = bare(whole);
  const question = QUESTION.exec(text)?.groups;
  const of = leadingNames(question?.who ?? question?.first ?? '').names.filter(isPerson);
  if (of.length > 0) return PROGRESS.test(text) ? { kind: 'assigned', of } : null;

  const chasing = CHASING.exec(text)?.groups;
  const { names: to, rest } = leadingNames(chasing?.rest ?? '');
  if (!chasing || !to.every(isPerson)) return null;
  if (to.length === 0 && !chasing.nudge) return null;
  const words = (to.length > 0 ? /^(?:about|on|re|for) (?:the )?(.+)/i : /^(?:about )?(?:the )?(.+)/i).exec(rest)?.[1];
  return words ? { kind: 'nudge', to, words } : null;
}

function bare(text: string): string {
  return text
    .trim()
    .replace(COURTESY, '')
    .replace(/[?.!？。！]{1,3}$/, '');
}
