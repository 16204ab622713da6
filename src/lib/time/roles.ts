import type { Span } from '../text/fold.ts';
import { part, pattern } from '../text/pattern.ts';
import type { TimePhrase } from './chrono.ts';
import { surroundings } from './phrase.ts';

/** What a phrase does in its sentence, told by the words around it. */
export type Role =
  /** "By Friday", 周五前. */
  | 'deadline'
  | 'plain'
  /** "For Friday", "tomorrow's meeting", 明天的会议: the due day only when nothing else is. */
  | 'topic'
  /** "Notes from Monday": never the due day. */
  | 'reference'
  /** "But not Monday", 周末除外. */
  | 'excluded'
  | 'start'
  | 'end';

export interface Placed extends TimePhrase {
  role: Role;
  /** The phrase with the words that bring it in and close it. */
  extent: Span;
  /** The words are part of a name, so the title keeps them. */
  staysInTitle: boolean;
}

const ROUGHLY = part`(?:some ?time|around|about|approximately|approx\.?|roughly|exactly|early|later|next(?= \d)) `;
const DUE = part`(?:(?:it's|it is|is|that's) )?(?:due(?: date)?|deadline)(?: is| by| on| at| before)?:?`;
const PREPOSITION = part`
  (?<deadline>${DUE}|by|(?:some ?time )?before|no later than)|
  (?<start>(?:start|beginn)ing(?: on| from| at)?|starts(?: on)?|as of|effective)|
  (?<end>until|till|til|through|thru|ending(?: on)?|ends(?: on)?)|
  (?<from>from|since|of|about(?= (?:the )?$)|re|regarding)|
  (?<topic>for)|
  (?:some ?time )?(?:on|at|between)|after`;
/** 在, 于 and 约 also end other words: 现在, 终于, 预约. */
const CHINESE_AT = part`(?:时间[是为:]|定[在于]|(?<![现存正实所])在|(?<![关由对终等属])于)?(?:大约|大概|
  (?<![预合签续节相])约)?在?`;
const CHINESE_PREPOSITION = part`
  (?<limit>截止(?:日期|时间)?[是为到至于:]?|最[迟晚]在?|不晚于|ddl:?)|
  (?<since>从|(?<![亲各独私])自)|(?<upTo>一?直到|持续到)|(?<about>关于)|${CHINESE_AT}`;
const LEAD_IN = pattern`(?:(?:\b${PREPOSITION} )?(?:\b${ROUGHLY})?(?:\bthe )?(?:@ ?)?|${CHINESE_PREPOSITION})$`;

const CHINESE_ENDING = part`
  (?<limit>[之以]前|前(?![往台端面景])|截止|到期)|
  (?<start>开始|起(?![床飞草来诉]))|(?<end>为止|结束)|的时候|之?内(?![容部存网核测科推审])`;
const LEAD_OUT = pattern`^(?:[ -]?ish\b| (?:sharp|or so|at the latest|latest|onwards?)\b|
  (?:左右|前后|整(?![理合改]))?${CHINESE_ENDING}?)`;

const EXCLUDED_BEFORE =
  /(?:\b(?:(?<!why )not|except|excluding|other than|apart from)(?: on| for| at)? |除了|不要在|别在|不是)$/;
const EXCLUDED_AFTER = /^(?:除外|以外|之外|不行)/;

/** A phrase in bold or italics, with its marks. */
function withEmphasis(phrase: TimePhrase, text: string): TimePhrase {
  const isMarked = text[phrase.start - 1] === '*' && text[phrase.end] === '*';
  return isMarked ? { ...phrase, start: phrase.start - 1, end: phrase.end + 1 } : phrase;
}

const WANTS_OBJECT = /(?:^to [a-z]+|\b(?:about|of|on|to|with|at|into|up)) $/;

/** In "about this next week", "this" is the thing and no part of the date. */
function withoutObject(phrase: TimePhrase, text: string): TimePhrase {
  const isObject =
    /^this (?:next|nxt|following) /.test(text.slice(phrase.start, phrase.end)) &&
    WANTS_OBJECT.test(surroundings(text, phrase).before);
  return isObject ? { ...phrase, start: phrase.start + 'this '.length } : phrase;
}

/** `date` prints the year last: "Thu Oct 26 11:00:09 EDT 2028". */
function withLateYear(phrase: TimePhrase, text: string): TimePhrase {
  const { facts, end } = phrase;
  const year = Number(/^ (20\d\d)(?=$|[,.]| [a-z])/.exec(text.slice(end, end + 7))?.[1]);
  if (!year || !facts.clock || !facts.dates || facts.dates.some((date) => date.year)) return phrase;
  return { ...phrase, end: end + 5, facts: { ...facts, dates: facts.dates.map((date) => ({ ...date, year })) } };
}

function roleOf(phrase: TimePhrase, text: string, hasRepeat: boolean): Placed {
  const { before, after } = surroundings(text, phrase);
  const leadIn = LEAD_IN.exec(before);
  const leadOut = LEAD_OUT.exec(after);
  const [left, right] = [leadIn?.groups ?? {}, leadOut?.groups ?? {}];
  const words = text.slice(phrase.start, phrase.end);
  // 明天开始写报告 keeps its verb, unless it says where a repeat starts.
  const keepsVerb = (right.start === '开始' || right.end === '结束') && !hasRepeat && !left.since;
  // 吃药到周五, where 签到 and 收到 are words of their own.
  const endsThere = hasRepeat || right.end || (after === '' && !/[签报迟收得达冬夏][到至]$/.test(before));
  const extent = {
    start:
      phrase.start -
      (leadIn?.[0].length || Number(Boolean(endsThere && !phrase.facts.repeat && /[到至]$/.test(before)))),
    end: phrase.end + (keepsVerb ? 0 : (leadOut?.[0].length ?? 0)),
  };
  const place = (role: Role, staysInTitle = false): Placed => ({ ...phrase, role, extent, staysInTitle });

  if (EXCLUDED_BEFORE.test(before) || EXCLUDED_AFTER.test(after)) return place('excluded', true);
  const isDeadline = left.deadline || left.limit || right.limit;
  const isPossessive = !phrase.facts.repeat && (/^'s\b/.test(after) || /(?:today|morrow)s$/.test(words));
  if (isPossessive || /^的(?!时候)/.test(after)) {
    const isComing = left.topic || isDeadline || after.startsWith('的') || /^(?:to|tm|this|next)/.test(words);
    return place(isComing ? 'topic' : 'reference', true);
  }
  if (phrase.facts.repeat) return place('plain');
  if (hasRepeat && (left.end || left.upTo || right.end || /[到至]$/.test(before))) return place('end');
  if (hasRepeat && (left.start || left.from === 'from' || left.since || right.start)) return place('start');
  if (isDeadline) return place('deadline');
  const isTimed = phrase.facts.clock !== undefined;
  if (left.about || (left.from && !isTimed && extent.start > 0))
    return place(left.from === 'from' || left.from === 'since' ? 'reference' : 'topic', true);
  // "The Friday report" and "my 3pm call" name a thing.
  if (/\b(?:the|my|our|your|an?) $/.test(before) && /^ [a-z]/.test(after) && !/\d(?:st|nd|rd|th)/.test(words))
    return place('topic', true);
  return place(left.topic ? 'topic' : 'plain');
}

export function placePhrases(phrases: readonly TimePhrase[], text: string): Placed[] {
  const hasRepeat = phrases.some(({ facts }) => facts.repeat);
  return phrases.map((phrase) =>
    roleOf(withEmphasis(withLateYear(withoutObject(phrase, text), text), text), text, hasRepeat),
  );
}
