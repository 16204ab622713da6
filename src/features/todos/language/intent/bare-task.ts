import { fold, strip } from '../../../../lib/text/fold.ts';
import { anyOf, HAS_HAN, part, pattern } from '../../../../lib/text/pattern.ts';
import { findPhrases } from '../../../../lib/time/chrono.ts';
import { saysTime } from '../../../../lib/time/reading.ts';
import { hasBullet } from '../draft/lines.ts';
import type { TodoDraft } from '../reading.ts';
import { addOf } from './new-todo.ts';
import type { IntentRule } from './request.ts';
import { hasChineseTaskVerb, isImperative, isOfficeWork, startsWithChore } from './task-words.ts';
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

const TALK = anyOf(`
  i i'm im i'll i've i'd we we're we'll he she they it it's its that that's there there's this is are was were am be been
  will would won't can't not didn't doesn't isn't good great nice happy bye goodbye thanks thank sorry lol haha yes yeah no
  nope maybe ok okay sounds works worked went had has got looks seems feel feeling love hate what when how why where who
  lets let's don't dont never sick ooo wfh oops whoops hmm nvm wait fyi
`);
const IS_TALK = pattern`(?<![a-z'])${TALK}(?![a-z'])`;
const IS_CHINESE_TALK =
  /[了啊呀哦嘛啦哈]$|^见$|很|真|太|不错|快乐|愉快|辛苦|谢谢|觉得|好像|可能|已经|[不没][去来在想用有]|会(?:是|有|更|很|不)/;
const AFTER_VERB = part`$| (?:at|on|in|to|for|by|from|until|again|the|an?|up|out|off|down|about|us|me|all|fine)\b`;
const PRESENT = anyOf(`
  starts begins ends expires closes opens joins leaves arrives lands goes comes moves slips runs resumes returns kicks says
`);
/** A subject and then a verb of its own: "standup moved to 10:30", "the freeze starts". "Fix failed tests" has none. */
const STATEMENT = pattern`^(?:back|out|off|away|brb|afk|(?:running|working|heading|leaving|taking)\b.*|.* late)$|
  ^(?:[^ ]+ ){1,5}?(?:(?:is|are|was|were|has|will|went|got|broke|took|ran|came|looks|seems)\b|
  (?:[a-z]{2,}[^e ]ed|${PRESENT}|down)(?=${AFTER_VERB}))|^[a-z]{2,}[^e ]ed |^(?:the|our|his|her|their) [^ ]+ [a-z]+[^s]s the `;
/** After a verb of work, only the very next word can show that verb to be a noun: "release pushed to Tuesday". */
const VERB_AS_SUBJECT = pattern`^[^ ]+ (?:(?:is|are|was|were|has|will|went|got|broke|took|ran|came|looks)\b|
  (?:[a-z]{2,}[^e ]ed|${PRESENT})(?=${AFTER_VERB}))|^(?!get |have |keep )[^ ]+ (?!the |my |our |an? )[^ ]+ (?:is|was|got|moved|failed)(?: |$)(?<! (?:what|who|why|it|that|if|he|she) [a-z]+ ?)`;
const LONGEST_NOUN_PHRASE = 8;

function isTask(draft: TodoDraft, line: string, isDuty: boolean): boolean {
  const title = fold(draft.title).text;
  // "Do it now" is an order, not a plan.
  const isTimed = saysTime(draft.timing) && !/(?<!from )\bnow$/.test(line);
  const isScheduled = isTimed && draft.timing.problem?.kind !== 'past';
  const isRanked = draft.priority !== null || draft.tags.length > 0;
  const isOrder = isImperative(title);
  if (
    title === '' ||
    (ADDRESSES_BOT.test(title) && !(isScheduled && /^(?:check|see|ask|confirm|verify) (?!you|me|us)/.test(title)))
  )
    return false;
  if (!isDuty && (isOrder ? VERB_AS_SUBJECT : STATEMENT).test(title)) return isRanked;
  if (HAS_HAN.test(title) && IS_CHINESE_TALK.test(title)) return isRanked;
  // "Call mom" is a to-do; "call" alone is not.
  if (startsWithChore(title) && /[ \u3400-\u9fff]./.test(title) && !/^\w+ (?:it|this|that|message)$/.test(title))
    return true;
  if (!isTimed && !isRanked)
    return isOfficeWork(title) || ((isOrder || isDuty) && findPhrases(title).length > 0 && !/\bnow$/.test(line));
  if (isOrder || hasChineseTaskVerb(title) || /^add /.test(title))
    return !/^have (?:an? )?(?:good|great|nice|fun)/.test(title);
  if (HAS_HAN.test(title)) return isRanked || isDuty || (isScheduled && draft.timing.stated.time && title.length <= 20);
  // "Dentist Friday 3pm" has no verb at all.
  return (
    (isScheduled || isRanked) && (isDuty || (!IS_TALK.test(title) && title.split(' ').length <= LONGEST_NOUN_PHRASE))
  );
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
