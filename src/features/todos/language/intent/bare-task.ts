import { fold, strip } from '../../../../lib/text/fold.ts';
import { anyOf, HAS_HAN, pattern } from '../../../../lib/text/pattern.ts';
import { findPhrases } from '../../../../lib/time/chrono.ts';
import { saysTime } from '../../../../lib/time/reading.ts';
import { hasBullet } from '../draft/lines.ts';
import { URGENT_WITHIN } from '../draft/priority.ts';
import type { TodoDraft } from '../reading.ts';
import { addOf } from './new-todo.ts';
import type { IntentRule } from './request.ts';
import { FINITE, hasChineseTaskVerb, isImperative, isOfficeWork, startsWithChore } from './task-words.ts';
import { QUESTION } from './vocabulary.ts';

const DUTY = pattern`^(?:
  (?:(?:i|we)(?: really| still| also)?(?: need to| have to| must| should| gotta| ought to|(?:'ve| have)? got to)|
  need to|have to|gotta|got to|must|(?:i )?should (?:probably|really)) |
  我?们?(?:需要|必须|要(?![求点不是])|得)
)`;

/** Asks for an answer or speaks to the bot, where a to-do speaks of the person's own work. */
const ADDRESSES_BOT = pattern`
  \b(?:you|your|yourself)\b|^\w+ (?:me|us)\b|^(?:check|see|ask|confirm|verify) (?:if|whether|to see|how|what)\b|
  ^(?:write|draft|make|create|design) (?:an? )?(?:poem|story|song|haiku|essay|list)\b|
  你|(?:给|告诉)我(?![爸妈哥姐弟妹爷奶姥]|老[婆公板师]|朋友|同[事学]|儿子|女儿|孩子|家里?人|导师)|^(?:找|寻找|查找|搜索|查询|查看|显示|打开|预[订定]|我想|让我们)`;

/** Pronouns, auxiliaries and interjections: words that make a sentence, and so are in no name. */
const TALK = pattern`(?<![a-z'])${anyOf(`
  i i'm im i'll i've i'd we we're we'll he she they it it's its that that's there there's this is are was were am be been
  will would should can won't can't not didn't doesn't isn't good great nice happy bye goodbye thanks thank sorry lol haha
  yes yeah no nope maybe ok okay went had has have got feel feeling love hate what when how why where who lets let's don't
  dont never sick ooo wfh pto oops whoops hmm nvm wait fyi still already just only everyone nobody brb afk eta cya
`)}(?![a-z'])`;
const CHINESE_TALK =
  /[了啊呀哦嘛啦哈]$|^见$|^(?:应该|预计|估计|大概|能)|,别|很|真|太|不错|快乐|愉快|辛苦|谢谢|觉得|好像|可能|已经|[不没][去来在想用有]|会(?:是|有|更|很|不)/;
const STATE = anyOf(
  'back out off away down up over late early live slow busy free offline online open done talk speak',
);
const SUBORDINATOR = anyOf(
  'that who what which why how when where if whether so because before after until once and to about',
);
/** What looked like a verb of work begins the subject: "release pushed to Tuesday", "call with Acme is off". */
const VERB_AS_SUBJECT = pattern`^(?!(?:get|have|keep|make|tell|ask|let|check|confirm|verify|ensure) )[^ ]+
  (?! (?:the|my|our|an?|all)\b)(?: (?!${SUBORDINATOR} )[^ ,]+){0,4}? ${FINITE}`;
const PREPOSITION = / (?:with|w\/|for|at|about|re|to|on|in|of|from|and|-) /;
const OCCASION = anyOf(`
  meeting mtg call sync review chat interview demo lunch dinner appointment appt session standup retro planning kickoff
  workshop training party 1:1 check-in hands offsite deadline report renewal payment
`);
/** Two words that tell no state, or a few that end in an occasion. */
const NAME = pattern`^(?:(?!(?:the|our|his|her|their) |[a-z]{3,}(?:ing|ed)\b|[a-z]+[^su']s [a-z])[^ ]+(?: [^ ]+)?(?<!\b${STATE}|[a-z]{2}[^e ]ed| [a-z]+[^su']s)|
  (?:[^ ]+ ){0,3}${OCCASION}s?)$`;
const HAS_FINITE = pattern`${FINITE}`;

/** It names an appointment or a piece of work, as "dentist" and "1:1 with Dana" do, and says nothing of it. */
function isName(title: string, line: string): boolean {
  const [head = ''] = title.split(PREPOSITION, 1);
  if (TALK.test(title) || HAS_FINITE.test(line.replace(/ (?:is|are) due\b/, ' due'))) return false;
  return !/[,:] /.test(title) && (NAME.test(head) || / due\b/.test(line));
}

/** Chinese puts a subject before the time and its verb after: 数据库每天两点备份. An order has no subject. */
function hasChineseSubject(line: string): boolean {
  const [time] = findPhrases(line);
  if (!time || /^(?:我们?|咱们)?(?:在|从|最[晚迟])?$/.test(line.slice(0, time.start)) || isImperative(line))
    return false;
  return /^(?![之以]?前|截止|到期|要|得|必须)[\u3400-\u9fff]/.test(line.slice(time.end));
}

/** Only an order, a duty or a name is a to-do. A sentence of any other shape is not, whatever time it holds. */
function isTask(draft: TodoDraft, line: string, isDuty: boolean): boolean {
  const title = fold(draft.title).text;
  // "Do it now" is an order, not a plan.
  const isNow = /(?<!from )\bnow$/.test(line);
  const isTimed = saysTime(draft.timing) && !isNow;
  const isScheduled = isTimed && draft.timing.problem?.kind !== 'past';
  const isRanked =
    (draft.priority !== null || draft.tags.length > 0) && !/^(?:is|are) |(?: is| are|'s|是)$/.test(title);
  const isOrder = isImperative(title) && !VERB_AS_SUBJECT.test(title) && !/^\w+ (?:starts|ends) /.test(line);
  const isCheck = isScheduled && /^(?:check|see|ask|confirm|verify) (?!you|me|us)/.test(title);
  if (title === '' || (ADDRESSES_BOT.test(title) && !isCheck)) return false;
  // "P1: checkout is broken" was marked as a to-do.
  if (isRanked && !URGENT_WITHIN.test(title) && (isOrder || !/\b(?:not|isn't) /.test(line) || /[,:]/.test(line)))
    return true;
  if (HAS_HAN.test(title) && (CHINESE_TALK.test(title) || (!isDuty && hasChineseSubject(line)))) return false;
  // "Call mom" is a to-do; "call" alone is not.
  if (
    (isOrder || isDuty) &&
    startsWithChore(title) &&
    /^(?!\w+ (?:it|this|that|message)$).*[ \u3400-\u9fff]./.test(title)
  )
    return true;
  if (isOrder || isDuty) {
    const hasTime = isTimed || (!isNow && findPhrases(title).length > 0);
    return (hasTime || isRanked || isOfficeWork(title)) && !/^have (?:an? )?(?:good|great|nice|fun)/.test(title);
  }
  if (!HAS_HAN.test(title)) return (isScheduled || isRanked) && isName(title, line);
  const isStative = /^[^,]+?(?:有点|比较|[是有还都也才将在不没])|^[不没他她]|大家/.test(title);
  if (isStative || !(isScheduled || isRanked)) return false;
  return hasChineseTaskVerb(title) || (draft.timing.stated.time && title.length <= 20 && !title.startsWith('我'));
}

/** A to-do said with no request around it: "Prepare the weekly report tomorrow 10am". */
export const bareTask: IntentRule = (request) => {
  const { line, more, followUp, asksBot } = request;
  const isList = more.trim() !== '' && (hasBullet(line.raw) || hasBullet(more));
  if (!isList && (asksBot || QUESTION.test(line.text))) return null;
  const meaning = addOf(strip(line, DUTY), request, { link: DUTY });
  if (meaning.intent !== 'todo.add') return null;
  const [draft, ...others] = meaning.drafts;
  if (more.trim() !== '' && (others.length > 0 || meaning.unread)) return meaning;
  // In a thread about a to-do, most sentences are talk about it.
  if (!draft || (followUp && !(saysTime(draft.timing) && startsWithChore(fold(draft.title).text)))) return null;
  return isTask(draft, line.text, DUTY.test(line.text)) ? meaning : null;
};
