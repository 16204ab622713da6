// "Assign this to @ann, due Friday": the words before the names, and the details after them.

import { OPENING_COURTESY } from '../../../../lib/text/courtesy.ts';
import { type Folded, fold, PERSON, rawOf, type Span, slice, strip, tidy, without } from '../../../../lib/text/fold.ts';
import { anyOf, part, pattern, regExp } from '../../../../lib/text/pattern.ts';
import type { Calendar } from '../../../../lib/time/calendar.ts';
import { findTiming } from '../../../../lib/time/timing.ts';
import { hasBullet } from '../draft/lines.ts';
import { CHINESE_THIS, THIS } from '../draft/pointing.ts';
import { findPriority } from '../draft/priority.ts';
import { findTags } from '../draft/tags.ts';
import { isImperative } from './task-words.ts';

const ASSIGN = part`(?:re-?)?assign|delegate|hand[ -]?(?:off|over)`;
const CHINESE_ASSIGN = anyOf('指派 分配 分派 委派 委托 安排 派');
/** These are also said of keys and parcels. */
const GIVE = anyOf('give hand pass transfer');
const CHINESE_GIVE = anyOf('转交 移交 交接 交 转');
const POINTER = part`${THIS}(?: task| to-?do| item)?|${CHINESE_THIS}(?:任务|待办|活)?儿?`;
const IS_POINTER = pattern`^${POINTER}?$`;

export function isPointer(words: string): boolean {
  return IS_POINTER.test(fold(words).text);
}

/** Each ends where the names begin. `lead` is a clause of its own, or in Chinese whatever stands before 把. */
const LEAD = part`(?<lead>.{1,200}?)(?:[,;.:]| -| and| \() ?(?:and |so |then )?(?:please |pls |can you )?`;
const CHINESE_LEAD = part`(?<lead>.{1,200}?)(?:[,;.:](?:请|麻烦|帮我)?|(?=[把将]))`;
const OPENINGS = [
  part`${LEAD}??(?:(?<assigns>${ASSIGN})|${GIVE})(?: (?<what>[^,;]{1,200}?))??(?: (?<over>over|off)| on| along)? to $`,
  part`${LEAD}??(?:${ASSIGN}|${GIVE}) (?<what>${POINTER}) $`,
  part`${LEAD}??(?<what>this(?: one)?)(?:(?: is|'s)? for| goes to) $`,
  part`${CHINESE_LEAD}??[把将]?(?<what>[^,;.把将]{0,200}?)(?:(?<=${POINTER}),)?(?:就|请|先|直接|麻烦)?
    (?:(?<assigns>${CHINESE_ASSIGN})|${CHINESE_GIVE})给$`,
  part`${CHINESE_LEAD}??[把将]?(?<what>${POINTER}),?就?${anyOf('给 让 请 叫 由 归 麻烦 安排')}$`,
  part`(?<sends>send|forward) (?<what>${POINTER})(?: over| on)? to $`,
  part`把?(?<what>${POINTER})(?<sends>转?发)给$`,
].map((source) => regExp(`^${source}`, 'd'));

/** In the clause of a hand-over, these make the handing over itself the thing to remember. */
const OWN_WORK = pattern`^(?:add\b|添加|新增|新建|我(?:要|得|需要))|^(?:to-?do|task|待办|任务):|
  \b(?:remind|reminder|remember|forget|note to self|my list|(?:need|have) to)\b|提醒|记得|记一?下|别忘`;
const REMINDS_TO = /\bremind me\b[^,;]{0,60} to |提醒我[^,;]/;
const ADDS =
  /^(?:add(?: an? (?:to-?do|task)(?: to\b|:)?)? |(?:添加|新增|新建)(?:待办|任务)?:?|(?:to-?do|task|待办|任务):)/;
const NOT_AN_ORDER = /\b(?:don't|not|never|did|should|why|who|if)\b(?! urgent)|别|不[要用能该]|没|已|谁|是否|如果/;

function isOwnWork(before: string): boolean {
  return REMINDS_TO.test(before) || OWN_WORK.test(before.split(/[,;(]|\. /).at(-1) ?? '');
}

export interface Opening {
  /** As typed: "this", "the report", or nothing. */
  what: string;
  lead: string;
  /** Whoever is assigned a thing is to do it. A thing that is given or sent may only change hands. */
  verb: 'assign' | 'give' | 'send';
}

/** `before` is all that stands before the names. */
export function readOpening(before: string): Opening | null {
  const plain = strip(fold(before), OPENING_COURTESY);
  if (before.includes('\n') || hasBullet(before) || isOwnWork(plain.text)) return null;
  const line = strip(plain, ADDS);
  for (const opening of OPENINGS) {
    const match = opening.exec(/[a-z]$/.test(line.text) ? `${line.text} ` : line.text);
    if (!match) continue;
    const { what = '', lead = '', assigns, over, sends } = match.groups ?? {};
    const hasSecondVerb = isImperative(/ (?:and|then) (.+)/.exec(what)?.[1] ?? '');
    if (NOT_AN_ORDER.test(lead) || NOT_AN_ORDER.test(what) || /\bremind |提醒/.test(lead) || hasSecondVerb) return null;
    const typed = (group: string): string => rawOf(line, ...(match.indices?.groups?.[group] ?? [0, 0]));
    return { what: typed('what'), lead: typed('lead'), verb: sends ? 'send' : assigns || over ? 'assign' : 'give' };
  }
  return null;
}

const HANDS_OVER = pattern`\b(?:${ASSIGN}|${GIVE} this|^${GIVE} ${POINTER})\b(?:.{0,200} to)?:? ?${PERSON}|
  ^${ASSIGN} ${POINTER} to (?!me\b|myself\b|the\b)|\b${GIVE} ${PERSON} ${THIS}\b(?! [a-z]{3})|\bassignee:? ${PERSON}|
  (?:${CHINESE_ASSIGN}[给到]|指派|委派|${CHINESE_THIS}.{0,6}${CHINESE_GIVE}给|负责人):?${PERSON}|
  ${CHINESE_GIVE}给${PERSON}[来去]?(?:处理|负责|跟进)`;

/** Loosely: a line hands work to a person, in whatever order its words stand. A line of notes has to begin so. */
export function speaksOfHandingOver(text: string): boolean {
  return text.split('\n').some((typed, number) => {
    const line = strip(fold(typed), OPENING_COURTESY).text;
    const at = line.search(HANDS_OVER);
    return at === 0 || (at > 0 && number === 0 && !isOwnWork(line.slice(0, at)));
  });
}

const WORK = anyOf('处理 负责 跟进 完成 搞定 做 办 弄');
/** Says only that the work is to be done. */
const FILLER = regExp(
  part`\b${anyOf(`
    it it's its this that is and with to be get make set mark as has needs need needed should must do done handle finish finished
    complete completed take_care_of deal_with due date deadline by the please pls thanks thank_you thx
  `)}\b|${WORK}|${anyOf('截止 日期 时间 期限 之前 需要 务必 必须 麻烦 谢谢 一下 尽快 请 要 在 是 来 去 完 好 下 吧')}|[^\p{L}\p{N}\ue000-\ue002]`,
  'gu',
);
const DEADLINE = /\b(?:by|before|due|deadline)\b|前|截止/;
const TAKES_ON = pattern`^(?:to (?!me\b|the\b)[a-z]|for (?:review|follow)|[来去]?${WORK})`;
/** A comma inside a date or a number ends no clause. */
const CLAUSE_END = /[;!?]|,(?! ?\d{3})|\.(?=$| [a-z]|[\u3400-\u9fff])/g;
const MOST_CLAUSES = 12;

export interface Details {
  /** The words that say when, as typed. */
  time: string;
  /** The priority and the tags, in words that a to-do's line may hold. */
  marks: string[];
  /** The clauses that say anything else, as typed. */
  notes: string[];
  /** It goes on with what the other is to do: "to sign", 处理. */
  namesWork: boolean;
}

function clausesOf(line: Folded): Folded[] {
  const ends = [...line.text.matchAll(CLAUSE_END)].slice(0, MOST_CLAUSES).map(({ index }) => index);
  return [...ends, line.text.length].map((end, at) => tidy(slice(line, (ends[at - 1] ?? -1) + 1, end)));
}

/** A time counts if its clause says nothing else, or makes it a deadline. That of "I am out tomorrow" does not. */
export function readDetails(text: string, calendar: Calendar): Details {
  const line = fold(text.replaceAll('\n', '; '));
  const [times, marks, notes]: [string[], string[], string[]] = [[], [], []];
  const typed = (from: Folded, spans: Span[]): string[] => spans.map(({ start, end }) => rawOf(from, start, end));
  for (const clause of clausesOf(line)) {
    const { priority, spans: prioritySpans } = findPriority(clause);
    const { spans: tagSpans } = findTags(clause);
    const rest = without(clause, [...prioritySpans, ...tagSpans]);
    const { spans } = findTiming(rest, calendar);
    const isRemark = without(rest, spans).text.replace(FILLER, '') !== '';
    const ordered = spans.toSorted((a, b) => a.start - b.start);
    if (!isRemark || DEADLINE.test(rest.text) || TAKES_ON.test(rest.text)) times.push(...typed(rest, ordered));
    marks.push(...(priority ? [`${priority} priority`] : []), ...typed(clause, tagSpans));
    if (isRemark) notes.push(clause.raw);
  }
  return { time: times.join(' '), marks, notes, namesWork: TAKES_ON.test(line.text) };
}
