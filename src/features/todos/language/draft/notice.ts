import { type Folded, spanOf, tidy, without } from '../../../../lib/text/fold.ts';
import { HAS_HAN, part, pattern } from '../../../../lib/text/pattern.ts';
import type { Calendar } from '../../../../lib/time/calendar.ts';
import { DURATION as ENGLISH_DURATION, englishDuration } from '../../../../lib/time/en/offsets.ts';
import { moveDay } from '../../../../lib/time/resolve-day.ts';
import { DURATION as CHINESE_DURATION, chineseDuration } from '../../../../lib/time/zh/offsets.ts';

// "Remind me 30 minutes before" says how much notice is wanted, and nothing about when the to-do is due.

export const ENGLISH_NOTICE = part`(?:about |around )?(?:${ENGLISH_DURATION}|the (?:day|night|evening|week))
  (?: before(?:hand| (?:it(?: starts|'s due| is due)?|that|then))?| early| earlier| ahead(?: of time)?| in advance| prior)`;
/** 5日前 is "by the 5th". */
export const CHINESE_NOTICE = part`提[前早] ?${CHINESE_DURATION}|${CHINESE_DURATION}(?<![日年])之?前`;

const ASKS = part`(?:\b(?:and|but|please|just) ){0,2}\b(?:remind|ping|alert|notify|nudge|warn) (?:me|us|them|him|her)(?: about (?:it|this|that))?|
  \bremind|
  (?:^|(?<=[,;(] ?)|\b(?:and|with) )(?:(?:set|make|change|move|add|give me) )?(?:(?:an?|the|my) )?
  (?:reminder|alert|heads[ -]up)(?: to| for|:)?`;
const NOTICE = pattern`\(?(?:
  (?:${ASKS}) (?:(?<english>${ENGLISH_NOTICE})|at the (?:due )?time|when it(?:'s| is) due)(?: (?:each|every) (?:one|time)| instead)?|
  (?:^|\bwith |\bgive me )(?:an? )?(?<length>${ENGLISH_DURATION})(?:'s?)? (?:reminder|heads[ -]up)|
  (?:请|记得|并且?|改[成为])?(?:每次都?)?(?<chinese>${CHINESE_NOTICE})(?:提醒|通知我|叫我)(?:一下)?我?(?:一下)?|
  把?提醒(?:时间)?[改设][成为到](?<changed>${CHINESE_NOTICE})|^(?:准时|到点)再?提醒我?
)(?:\)|(?=$|[,;.]))`;
const MAY_HOLD_NOTICE = /remind|alert|heads|(?:ping|notify|nudge|warn) (?:me|us)|提醒|通知我|叫我/;
const CHINESE_LENGTH = pattern`${CHINESE_DURATION}`;

export function minutesOfNotice(words: string, calendar: Calendar): number {
  const offset = HAS_HAN.test(words)
    ? chineseDuration(CHINESE_LENGTH.exec(words)?.[0] ?? '')
    : englishDuration(words.replace(/the (?:day|night|evening)/, 'a day').replace('the week', 'a week'));
  return (moveDay(calendar.today, offset, calendar) - calendar.today) * 1440 + Math.round((offset.seconds ?? 0) / 60);
}

export function findNotice(line: Folded, calendar: Calendar): { minutes: number; rest: Folded } | null {
  const match = MAY_HOLD_NOTICE.test(line.text) ? NOTICE.exec(line.text) : null;
  if (!match) return null;
  const { english, length, chinese, changed } = match.groups ?? {};
  const words = english ?? length ?? chinese ?? changed;
  const minutes = words ? minutesOfNotice(words, calendar) : 0;
  return { minutes, rest: tidy(without(line, [spanOf(match)])) };
}
