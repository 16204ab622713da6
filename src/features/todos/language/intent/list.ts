import { after, type Folded, shown, slice, strip, tidy } from '../../../../lib/text/fold.ts';
import { anyOf, part, pattern, regExp } from '../../../../lib/text/pattern.ts';
import type { Calendar } from '../../../../lib/time/calendar.ts';
import { findPhrases } from '../../../../lib/time/chrono.ts';
import type { Meaning } from '../reading.ts';
import { findFilter, readFilter } from './filter.ts';
import type { IntentRule } from './request.ts';
import { startsWithTaskVerb } from './task-words.ts';
import { CHINESE_ITEM, CHINESE_LIST, ITEM, LIST, QUESTION, TODO } from './vocabulary.ts';

const LIST_VERB = /^(?:list|ls|show)\b:?|^(?:列表|列出|清单|查看|显示)/;

/** "List", "list overdue", "show #work". Outside `/todo`, other words make it a request for some other list. */
export const listCommand: IntentRule = ({ line, calendar, list, isCommand }) => {
  const rest = after(line, LIST_VERB);
  if (!rest) return null;
  const filter = readFilter(strip(rest, /^me\b/, /\?$/), calendar);
  const takesWords = isCommand && /^(?:list|ls|列)/.test(line.text);
  return filter.words === undefined || takesWords ? { intent: 'todo.list', filter, list } : null;
};

const READ = anyOf(`
  show read tell give display recite repeat describe hear know see view check open pull_up bring_up look go_over go_back_over
  go_through go_down review play get find search any walk_me run_through run_down remind_me say recall share print inform
  what whats refresh upcoming rattle name state summarize summarise recap access browse
`);
const NAMES_LIST = pattern`\b${LIST}|\breminder\b|${CHINESE_ITEM}`;
const ASKS = pattern`^list\b|\b${READ}\b|查询|检查|查一?下|看|显示|列出|列一下|展示|告诉我|读|念|打开`;

const WHEN = part`(?: (?:for |on |by )?(?:tomorrow|tonight|now|later|next|\w+day|(?:this|next|last) \w+))?\??$`;
const ONLY_LIST = pattern`
  ^(?:(?:all|open|overdue|done|current|pending|active|today'?s|tomorrow'?s) ){0,3}${LIST}${WHEN}|
  ^(?:my )?next (?:reminder|task|${TODO})$|
  ^(?:所有|全部|[今明]天|本周|逾期|[已未]完成)?的?${CHINESE_LIST}$`;

const OWN_TAG = /(?<=^my )#[^ ]{1,50} |(?<=^我的) ?#[^ ]{1,50}? ?(?=待办|任务|提醒|清单)/;

const MUST = part`(?:have|had|need|needed|got|ought|am supposed|supposed|meant|been meaning) to`;
const WHAT = part`what(?: else| things| items| stuff| work| all)?`;
const STATE = anyOf(
  'overdue due left left_to_do pending outstanding urgent coming_up on next open done planned scheduled',
);
const TO_RECALL = part`
  to remember|to (?:keep|bear) in mind|to be reminded|remind(?:ed|ing)? (?:me )?(?:of|about|to do)|
  (?:not|n't) (?:want |supposed )?
  (?:to )?(?:let me )?forget|you to (?:keep track of|note|remind)`;
const TO_DO = part`(?:do|be doing|get done|finish|complete|accomplish|take care of|work on|tackle)`;
const WORK = part`what|(?:any|some|every)thing|(?:the|which|any) (?:things|jobs|items|stuff)`;
const CHINESE_WHAT = part`什么|哪些|啥`;

/** Questions that are about the list without naming it. */
const QUESTIONS_ABOUT_WORK = [
  part`^(?:overdue|today|upcoming|agenda)\??$|^any (?:\w+ )?(?:overdue|due)\b`,
  part`^(?:what(?:'s|s| is| are| do i have)?|(?:is (?:there )?)?anything)(?: still| else)? ${STATE}${WHEN}`,
  part`^what (?:do i have|have i got|am i doing)(?= (?:for )?(?:to|this|next))${WHEN}`,
  part`\b${WHAT} (?:(?:do |did |am |have )?i(?: still)? ${MUST}|must i) (?:do|get done|finish|complete)${WHEN}`,
  part`\b${WHAT} (?:did |have )?i (?:finish(?:ed)?|completed?|(?:get |got )?done)(?: yesterday)?${WHEN}|(?:我|[今昨]天|[本这上]周).{0,4}(?:完成|做完)了${CHINESE_WHAT}`,
  part`^how many(?: \w+)?(?: are| do i have)?(?: still)? ${STATE}${WHEN}|(?:几|多少)[个条件项]?(?:没|未|逾期)`,
  part`^(?:(?:is|was) there|have i got|do i have) (?:(?:any|some)thing|
    (?:any )?(?:stuff|things)) (?:(?:that )?i(?: was)? ${MUST}|to) ${TO_DO}${WHEN}`,
  part`^(?:(?:tell|show|instruct) me )?what (?:(?<=me what )to do|needs doing|needs to be done)${WHEN}`,
  part`\b(?:what|things?|something|anything)\b.{0,60}\b${TO_RECALL}\b`,
  part`\b${WORK}(?: else| left)?(?: that| is it| do| did i (?:say|tell you))? (?:i|am i)(?: still)? (?:${MUST}|
    have left to|must|should) ${TO_DO}${WHEN}`,
  part`^${WORK}(?: else| still)? (?:(?:needs?|has|have|remains?|is left|is there) to|must) (?:be|get) (?:done|finished|
    completed)${WHEN}`,
  part`^(?:what|which) (?:things|items|jobs) are ${STATE}${WHEN}|^do i ${MUST} do anything${WHEN}`,
  part`^(?:did|have) i (?:ask|tell|told|asked) you to (?:remember|note|remind)`,
  part`^what needs my attention${WHEN}|^i (?:(?:asked|told) you|wanted|needed|had|meant) to (?:remind me|
    remember)\b.{0,40}\bwhat\b|(?:看|显示|列出).{0,8}要[做办]的事情?$`,
  part`^what did i (?:write|note|jot|put) down|^what (?:am|was) i forgetting`,
  part`[有剩]${CHINESE_WHAT}(?:事|安排|要做|没做|没完成|要办|没办)`,
  part`[要该](?:做|干|完成)些?(?:什么|啥)|${CHINESE_WHAT}(?:已经)?(?:逾期|过期|到期)`,
];
const ASKS_FOR_WORK = regExp(QUESTIONS_ABOUT_WORK.join('|'));

const WORDS = '(?<words>.{1,80}?)';
const ON_LIST = part` (?:on|in|to) ${LIST}`;
const WHETHER = part`^(?:is|are)|\b(?:if|whether)(?: i have)?|^(?:do|did|have) i (?:already )?(?:have|add|added|put)`;

/** Questions about one to-do, which need no word for the list. */
const ABOUT_ONE = [
  part`^when(?:'s|s| is| are| was) ${WORDS} due$`,
  part`^(?:what|when)(?:'s|s| is) the (?:deadline|due date) (?:for|of|on) ${WORDS}$`,
  part`^do i have (?:anything|something) (?:about|on|for) (?!to|this|next|\w+day|my )${WORDS}$`,
  part`^(?:find|search(?: for)?) (?!out |an? |me |some |.*\b${LIST})(?<words>[^ ]{1,40}(?: [^ ]{1,40}){0,2})$`,
  part`^(?:找|搜)一下${WORDS}$`,
  part`^${WORDS}(?:什么时候|哪天|几号)(?:到期|截止)$`,
].map((shape) => regExp(shape, 'd'));

const SOUGHT = [
  part`\b(?:anything|something|${ITEM}s?)\b.{0,30}? (?:about|regarding|mentioning|related to) ${WORDS}${ON_LIST}?$`,
  part`^(?:did|have|do) i (?:\w+ ){1,3}?an? ${ITEM} (?:to|for) ${WORDS}${ON_LIST}?$`,
  part`${WHETHER} (?!there|any|every)${WORDS}(?: is| are)?(?: already| still)?${ON_LIST}`,
  part`^does ${LIST} (?:have|include|contain) ${WORDS}(?: on it| in it)?$`,
  part`^(?:find|search(?: for)?) ${WORDS}${ON_LIST}`,
  part`^search ${LIST} for ${WORDS}$`,
  part`关于${WORDS}的${CHINESE_ITEM}`,
].map((shape) => regExp(shape, 'd'));

/** "Check the tasks in Jira" and 看任务调度的代码 only happen to hold a word for the list. */
const ENDS_WITH_LIST = pattern`(?:\b${LIST}|\breminder|${CHINESE_LIST})(?: (?:for|due|on|are|is|that|set|i have))*$`;

/** No other rule knew the message, so the list itself is the best answer, and a harmless one. */
const OWN_LIST = pattern`\b(?=my )${LIST}(?<=list|reminders|dos)`;

function asksForList(line: Folded, calendar: Calendar): boolean {
  if (!NAMES_LIST.test(line.text)) return false;
  // In "who is on call? put it in my tasks" the question is about something else.
  const [asked = ''] = line.text.split('? ', 1);
  const isAskedAbout = QUESTION.test(line.text) && NAMES_LIST.test(asked);
  if (isAskedAbout || /, (?:what|is|are|do)\b|reminders (?:that )?i (?:made|set|have)\b/.test(line.text)) return true;
  if (OWN_LIST.test(line.text) && !startsWithTaskVerb(line.text)) return true;
  return (
    ASKS.test(line.text) &&
    (/\b(?:my|me|i)\b|我|列出来$/.test(line.text) || ENDS_WITH_LIST.test(tidy(findFilter(line, calendar).rest).text))
  );
}

const OTHER_PURPOSE = pattern`^(?:how (?:do|can|to)|order|buy)\b|^(?:怎么|如何)|
  \bthings to do (?:in|near|around) (?!my|the (?:morning|afternoon|evening))|
  \binto (?:an? )?(?:${TODO}|task|reminder)s?\b(?! list)|[整转变做]理?成${CHINESE_ITEM}`;

/** Any question about the list. Of its words only a plainly sought thing is searched for: "is milk on my list?" */
export const listQuestion: IntentRule = ({ line, calendar, list }): Meaning | null => {
  const { text } = line;
  const question = strip(line, /\?$/);
  const wordsBy = (shapes: RegExp[]) =>
    shapes.map((shape) => shape.exec(question.text)?.indices?.groups?.words).find(Boolean);
  const one = wordsBy(ABOUT_ONE);
  // "Find volunteers tomorrow" is a thing to do.
  const named = /^(?:find|search)/.test(text) && findPhrases(text).length > 0 ? undefined : one;
  const isOnlyList = ONLY_LIST.test(text.replace(OWN_TAG, ''));
  if (!(named || asksForList(line, calendar) || ASKS_FOR_WORK.test(text) || isOnlyList)) return null;
  if (OTHER_PURPOSE.test(text)) return null;
  const sought = wordsBy(SOUGHT) ?? named;
  if (!sought) return { intent: 'todo.list', filter: findFilter(question, calendar).filter, list };
  const words = shown(tidy(strip(slice(question, ...sought), /^(?:my|the|an?) /)));
  return { intent: 'todo.list', filter: { words }, list };
};
