import { MAX_TITLE_LENGTH } from '../../../../../servers/todos/contract/todo.ts';
import { type Folded, shown, strip, tidy, without } from '../../../../lib/text/fold.ts';
import { decodeSlackText } from '../../../../lib/text/slack-entities.ts';
import type { Calendar } from '../../../../lib/time/calendar.ts';
import { saysTime } from '../../../../lib/time/reading.ts';
import { findTiming } from '../../../../lib/time/timing.ts';
import type { TodoDraft } from '../reading.ts';
import { findNotice } from './notice.ts';
import { findPriority } from './priority.ts';
import { findTags } from './tags.ts';
import { belongsToTitle } from './title-times.ts';

/** How a to-do was asked for. */
export interface Framing {
  /** "Remind me …", as against "add …". */
  isReminder?: boolean;
  /** Words that tie the request to the title, which show at its start once the time is taken out: "to", "about". */
  link?: RegExp;
  /** A time that may belong to the title stays in it. */
  keepsDoubtfulTimes?: boolean;
}

/** A title that is too long is cut between words, and never inside a link or a character. */
function fitTitle(words: string): [title: string, overflow: string] {
  if (words.length <= MAX_TITLE_LENGTH) return [words, ''];
  const head = words.slice(0, MAX_TITLE_LENGTH);
  const openToken = head.lastIndexOf('<') > head.lastIndexOf('>') ? head.lastIndexOf('<') : -1;
  const pause = Math.max(...[' ', '，', '。'].map((mark) => head.lastIndexOf(mark) + 1));
  const hardCut = /[\ud800-\udbff]$/.test(head) ? head.length - 1 : head.length;
  const cut = openToken > 0 ? openToken : pause > MAX_TITLE_LENGTH / 2 ? pause : hardCut;
  return [words.slice(0, cut).trimEnd(), words.slice(cut).trimStart()];
}

const EARLY_REMINDER = /\b(?:minutes?|mins?|hours?) (?:before|early|ahead)\b|提前/;

/** One line as a to-do. */
export function draftOfLine(whole: Folded, calendar: Calendar, framing: Framing = {}): TodoDraft {
  const notice = findNotice(whole, calendar);
  const line = notice?.rest ?? whole;
  const { tags, spans: tagSpans } = findTags(line);
  const { priority, spans: prioritySpans } = findPriority(line);
  const rest = without(line, [...tagSpans, ...prioritySpans]);
  const { timing, spans, isDeadline } = findTiming(rest, calendar, (phrase) => {
    const belongs = belongsToTitle(phrase, rest.text, framing.isReminder === true);
    return belongs === 'surely' || (belongs === 'perhaps' && framing.keepsDoubtfulTimes === true);
  });
  const untimed = tidy(without(rest, spans));
  const words = framing.link ? tidy(strip(untimed, framing.link)) : untimed;
  const [title, description] = fitTitle(shown(words));
  const isAtThatTime = timing.stated.time && !isDeadline && !EARLY_REMINDER.test(words.text);
  const remindAtDue = framing.isReminder === true && isAtThatTime && !notice;
  return { title, description, priority, tags, timing, remindAtDue, remindBefore: notice?.minutes };
}

export function withDescription(draft: TodoDraft, raw: string): TodoDraft {
  return { ...draft, description: [draft.description, decodeSlackText(raw).trim()].filter(Boolean).join('\n') };
}

/** The draft, with whatever it does not say taken from another. */
export function inheriting(draft: TodoDraft, from: TodoDraft): TodoDraft {
  const timed = saysTime(draft.timing) ? draft : from;
  return {
    ...draft,
    timing: timed.timing,
    remindAtDue: timed.remindAtDue,
    remindBefore: draft.remindBefore ?? from.remindBefore,
    priority: draft.priority ?? from.priority,
    tags: [...new Set([...draft.tags, ...from.tags])],
  };
}
