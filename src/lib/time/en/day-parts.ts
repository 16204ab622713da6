import type { Parser } from 'chrono-node';
import { NUMBER_WORD } from '../../text/numbers.ts';
import { pattern } from '../../text/pattern.ts';
import { countsNothing, endsClause, isAlone } from '../cues.ts';
import { at, daysAhead } from '../facts.ts';
import { phrase } from '../phrase.ts';
import { AFTER_AT, AFTER_DAY, AFTER_LIMIT, OCLOCK } from './clock.ts';
import { DAY_PART, dayPartOf, MONTH } from './words.ts';

const AFTER_CLOCK_OR_DATE = pattern`(?:\d(?:st|nd|rd|th)|\b(?:${MONTH}|${NUMBER_WORD}|clock|yesterday|the|back|on|
  by)) $`;
const AFTER_CLOCK = /(?:\bat \d{1,2}|\d:\d\d) $/;
const BEFORE_CLOCK = /^,? (?:at \d{1,2}\b|\d{1,2}(?::\d\d| ?[ap]m))/;
const AFTER_TWELVE = pattern`\b(?:12(?:[:.]\d\d)?|twelve(?: ${NUMBER_WORD})?)(?: ${OCLOCK})? $`;

const noonOrMidnight = phrase(
  pattern`\b(?:(?:12|twelve)(?::00)?(?: ${OCLOCK})? ?)?(?:(?<noon>noon(?:ish|time)?|mid[ -]?day)|mid[ -]?night)\b`,
  ({ noon }, around) => {
    // In "12:30 noon" the word only tells which half of the day.
    if (AFTER_CLOCK.test(around.before)) return { part: noon ? 'noon' : 'night', weak: true };
    const isPlaced = countsNothing(around) || AFTER_AT.test(around.before) || AFTER_LIMIT.test(around.before);
    return { ...at(noon ? 12 : 24), weak: !isPlaced };
  },
);

const MEALS: Record<string, number> = { breakfast: 8, lunch: 12, dinner: 18, supper: 18, bed: 22, work: 17 };

const mealtime = phrase(
  pattern`\b(?:(?<when>after|before|at) (?<meal>breakfast|lunch|dinner|supper|bed|work)(?: ?time)?|
    (?<named>lunch|dinner|supper|bed) ?time)\b`,
  ({ when, meal, named }, around) => {
    if (meal === 'work' && when !== 'after') return null;
    const hour = MEALS[meal ?? named ?? ''] ?? 12;
    if (BEFORE_CLOCK.test(around.after) || AFTER_CLOCK.test(around.before))
      return { part: hour < 12 ? 'morning' : hour === 12 ? 'noon' : 'evening', weak: true };
    const shift = { after: 1, before: -1 }[when ?? ''] ?? 0;
    return {
      ...at(hour + shift),
      weak: !((named || when === 'after') && endsClause(around)) && !isAlone(around),
    };
  },
);

/** "Tomorrow pm", "in the a.m.", "this eve". */
const shortPart = phrase(
  pattern`\b(?<lead>in the |this )?(?<word>[ap]\.?m\b\.?|eve\b)`,
  ({ lead, word = '' }, around) => {
    const isPlaced = lead ? word !== 'eve' || lead === 'this ' : AFTER_DAY.test(around.before);
    // In "Friday am I free" and "tomorrow PM sync" the letters are other words.
    if (!isPlaced || !countsNothing(around) || /^ i\b/.test(around.after)) return null;
    const part = word === 'eve' ? 'evening' : word.startsWith('a') ? 'morning' : 'afternoon';
    return lead === 'this ' ? { ...daysAhead(0), part } : { part, weak: true };
  },
);

const partOfDay = phrase(
  pattern`\b(?:(?:later |early |late )?(?<tonight>toni(?:ght|te))|(?:(?:later|early|late) (?=this ))?(?<lead>this |
    last |in the |at |during the )?(?<name>${DAY_PART}))\b`,
  ({ tonight, lead, name = '' }, around) => {
    if (tonight) return { ...daysAhead(0), part: 'night' };
    const part = name === 'morning' && AFTER_TWELVE.test(around.before) ? 'small hours' : dayPartOf(name);
    if (lead === 'this ') return { ...daysAhead(0), part };
    if (lead === 'last ') return { ...daysAhead(-1), part };
    // "Friday morning meeting" still says when; "morning run" and "movie night" do not.
    if (!lead && !AFTER_DAY.test(around.before) && !countsNothing(around) && !/^ (?:\d|of )/.test(around.after))
      return null;
    if (
      !lead &&
      /[a-z] $/.test(around.before) &&
      !AFTER_DAY.test(around.before) &&
      !AFTER_CLOCK_OR_DATE.test(around.before)
    )
      return null;
    return { part, weak: !(lead && countsNothing(around)) && !isAlone(around) };
  },
);

export const englishDayParts: Parser[] = [noonOrMidnight, mealtime, shortPart, partOfDay];
