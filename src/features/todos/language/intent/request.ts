import type { Folded } from '../../../../lib/text/fold.ts';
import type { Calendar } from '../../../../lib/time/calendar.ts';
import type { Meaning, SharedList } from '../reading.ts';

/** A message as each rule sees it. */
export interface Request {
  /** The first line, without "please" and the like. */
  line: Folded;
  /** The further lines, as typed. */
  more: string;
  calendar: Calendar;
  list: SharedList;
  followUp: boolean;
  /** It began with "can you" or the like, so a verb in it is for the bot to do, not the person. */
  asksBot: boolean;
  /** It came with `/todo`, so it is known to be about to-dos. */
  isCommand: boolean;
}

/** Null when the message is not of this rule's kind. */
export type IntentRule = (request: Request) => Meaning | null;

export function firstMeaning(rules: IntentRule[], request: Request): Meaning | null {
  for (const rule of rules) {
    const meaning = rule(request);
    if (meaning) return meaning;
  }
  return null;
}
