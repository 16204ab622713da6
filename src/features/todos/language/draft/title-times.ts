import { anyOf, part, pattern } from '../../../../lib/text/pattern.ts';
import type { Placed } from '../../../../lib/time/roles.ts';
import { FINITE, hasChineseTaskVerb } from '../intent/task-words.ts';

const IN_CLAUSE = part`[^,;(]{0,80}$`;
const ASKS_WHY = pattern`. why |为什么|为何`;
const ING_NOUN = anyOf(
  'meeting planning training onboarding testing briefing pricing billing marketing hiring morning evening',
);
/** A second verb has come since the to-do's own, and the time may be that one's. */
const SUBORDINATE = pattern`(?:. (?:
  ${anyOf('why how what which where who when if whether because saying')} (?!to )|to say |(?:i|we|he|she|they) |
  (?:that|know|before|after|until|since) [^,;(]{0,60}?(?:${FINITE}|[a-z]{3}[^su']s )|
  (?:the|an?) (?:[a-z]+ ){1,3}(?!${ING_NOUN}|[a-z]*thing)[a-z]{3,}ing (?=(?:the|an?|at|on) |$))|
  ^(?:tell|let) [^,;(]{1,60}?${FINITE}|为什么|为何|是否)${IN_CLAUSE}`;
/** "Set the job to run daily". */
const INFINITIVE =
  /^(?:(?:set|change|configure|switch|update|schedule) .{1,60} to(?: [a-z]+)?|(?:make|have) .{1,60} run) $/;
const BOUNDS_OBJECT = /[a-z] (?:up to|up until|through|thru|since|(?:old|new)er than|as of) (?:the )?$/;
const EVENT = anyOf('incident outage p0 p1 p2 sev1 sev2 spike crash failure error alert downtime breach regression');
/** "Extend the trial until Friday", "the orders placed on Monday", "the outage on Sunday". */
const QUALIFIES_OBJECT = pattern`[a-z] (?:until|till|to) (?:the )?$|
  ^(?!get |have ).{1,80} [a-z]{2,}[^e ]ed (?:on|at|in|before|after) (?:the )?$|
  \b(?:for|of|about|into|on|from|investigate|explain) the (?:[a-z]+ )?${EVENT}s? (?:on|at) (?:the )?$`;
const FROM_NOW = /\b(?:today|tonight|tomorrow|next|in|eo[dw])\b|[今明后下]/;
/** A bare time between an article and its noun: "the Black Friday test". */
const MODIFIES = /\b(?:the|an?|our|my) (?:[a-z]+ )?$/;
const GOES_ON = /^ (?!(?:about|re|to|with|for|and|then|so|if|at|on|in|by|from|before|after|because|or|please)\b)[a-z]/;
const REACH = 160;

/** Whether a time tells of the thing to be done, and so is no deadline: "find out why the job runs every hour". */
export function belongsToTitle(phrase: Placed, text: string, isReminder: boolean): 'surely' | 'perhaps' | null {
  const { role, facts, start, end, extent } = phrase;
  const before = text.slice(Math.max(0, start - REACH), start);
  const isMarkedDue = role === 'deadline' && !before.endsWith('before ');
  // 导出3月1日之前的订单.
  if (start > 0 && /^(?:[之以]?[前后]|以来)的/.test(text.slice(end))) return 'surely';
  if (isMarkedDue || role === 'start' || role === 'end' || role === 'excluded') return null;
  // "Tuesday's outage" may be the last one, and "tomorrow's meeting" cannot.
  if (phrase.staysInTitle) return isReminder || FROM_NOW.test(text.slice(start, end)) ? null : 'perhaps';
  if (extent.start === start && !facts.repeat && MODIFIES.test(before) && GOES_ON.test(text.slice(extent.end)))
    return 'perhaps';
  // Whoever asks for a reminder has probably said when.
  const surely = isReminder ? 'perhaps' : 'surely';
  // In Chinese the time of a verb comes before it.
  const [led, goesOn] = [before.replace(/.*[,;:. ]/, ''), text.slice(extent.end, extent.end + REACH)];
  if ((/^[a-z\u3400-\u9fff]/.test(goesOn) && hasChineseTaskVerb(led)) || (led.length > 2 && /^[^,;]+的/.test(goesOn)))
    return ASKS_WHY.test(before) ? surely : 'perhaps';
  if (BOUNDS_OBJECT.test(before)) return surely;
  if (facts.repeat && !isReminder && (INFINITIVE.test(before) || before.endsWith(' after '))) return 'perhaps';
  if (!SUBORDINATE.test(before)) return !facts.repeat && QUALIFIES_OBJECT.test(before) ? 'perhaps' : null;
  if (facts.repeat) return / (?:if|whether) /.test(before) ? 'perhaps' : surely;
  if (!ASKS_WHY.test(before)) return 'perhaps';
  return FROM_NOW.test(text.slice(extent.start, end)) ? null : surely;
}
