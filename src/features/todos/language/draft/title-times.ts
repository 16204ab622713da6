import { anyOf, part, pattern } from '../../../../lib/text/pattern.ts';
import type { Placed } from '../../../../lib/time/roles.ts';

const FINITE = part`\b(?:is|are|was|were|will|has|had|ran|went|broke|[a-z]{2,}(?:ed|[^su']s))\b|'(?:s|re|ll)\b`;
const IN_CLAUSE = part`[^,;(]{0,80}$`;
const ASKS_WHY = pattern`. why |为什么|为何`;
const SUBORDINATE = pattern`. (?:
  ${anyOf('why how what which where who when if whether because that know saying')}\b(?! to )|
  (?:before|after|until|since) (?:it|they|we|he|she)\b)[^,;(]{0,60}?${FINITE}${IN_CLAUSE}|(?:为什么|为何|是否)${IN_CLAUSE}`;
/** "Set the job to run daily". */
const INFINITIVE = /^(?:set|change|configure|switch|update) .{1,60} to [a-z]+ $/;
const BOUNDS_OBJECT = /[a-z] (?:up to|up until|through|thru|since|(?:old|new)er than|as of) (?:the )?$/;
const EVENT = anyOf('incident outage p0 p1 p2 sev1 sev2 spike crash failure error alert downtime breach regression');
/** "Extend the trial until Friday", "the orders placed on Monday", "the outage on Sunday". */
const QUALIFIES_OBJECT = pattern`[a-z] (?:until|till|to) (?:the )?$|
  ^(?!get |have ).{1,80} [a-z]{2,}[^e ]ed (?:on|at|in|before|after) (?:the )?$|
  \b(?:for|of|about|into|on|from|investigate|explain) the (?:[a-z]+ )?${EVENT}s? (?:on|at) (?:the )?$`;
const FROM_NOW = /\b(?:today|tonight|tomorrow|next|in|eo[dw])\b|[今明后下]/;
const REACH = 160;

/** Whether a time tells of the thing to be done, and so is no deadline: "find out why the job runs every hour". */
export function belongsToTitle(phrase: Placed, text: string, isReminder: boolean): 'surely' | 'perhaps' | null {
  const { role, facts, start, end, extent } = phrase;
  const before = text.slice(Math.max(0, start - REACH), start);
  const isMarkedDue = role === 'deadline' && !before.endsWith('before ');
  if (isMarkedDue || role === 'start' || role === 'end' || phrase.staysInTitle) return null;
  // Whoever asks for a reminder has probably said when.
  const surely = isReminder ? 'perhaps' : 'surely';
  if (BOUNDS_OBJECT.test(before)) return surely;
  if (facts.repeat && !isReminder && INFINITIVE.test(before)) return 'perhaps';
  if (!SUBORDINATE.test(before)) return !facts.repeat && QUALIFIES_OBJECT.test(before) ? 'perhaps' : null;
  if (facts.repeat) return / (?:if|whether) /.test(before) ? 'perhaps' : surely;
  if (!ASKS_WHY.test(before)) return 'perhaps';
  return FROM_NOW.test(text.slice(extent.start, end)) ? null : surely;
}
