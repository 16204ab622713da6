import { type Folded, fold, tidy, without } from '../text/fold.ts';
import { type Calendar, calendarOf } from './calendar.ts';
import { type ReadingContext, saysTime, type Timing } from './reading.ts';
import { findTiming } from './timing.ts';

/** For a text that was asked to be a time, where "9" and "3.30" need no "at". `rest` is what was no time. */
export function readTimeAlone(folded: Folded, calendar: Calendar): { timing: Timing; rest: Folded } {
  const found = findTiming(folded, calendar);
  const rest = tidy(without(folded, found.spans));
  if (rest.text !== '' && folded.text.length < 80) {
    const cued = fold(`at ${folded.raw}`);
    const { timing, spans } = findTiming(cued, calendar);
    const left = tidy(without(cued, spans));
    if (saysTime(timing) && left.text === '') return { timing, rest: left };
  }
  return { timing: found.timing, rest };
}

/** A text that is only a time: an answer to a question, a form field, a CSV cell. */
export function readTiming(text: string, context: ReadingContext): Timing {
  return readTimeAlone(fold(text), calendarOf(context)).timing;
}

const MOST_TIME_WORDS = 8;

/** The longest time that a text begins with, and what follows it: "Friday 5pm database upgrade". */
export function readLeadingTime(text: string, context: ReadingContext): { timing: Timing; rest: string } | null {
  const ends = [...text.slice(0, 200).matchAll(/\S+/g)]
    .slice(0, MOST_TIME_WORDS)
    .map((word) => word.index + word[0].length);
  for (const end of ends.reverse()) {
    const { timing, rest } = readTimeAlone(fold(text.slice(0, end).replace(/[,:;，：]$/, '')), calendarOf(context));
    const saysSomething = timing.due !== null || timing.options.length > 0 || timing.problem !== null;
    if (saysSomething && rest.text === '') return { timing, rest: text.slice(end).trim() };
  }
  return null;
}
