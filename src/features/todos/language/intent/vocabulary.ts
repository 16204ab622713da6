import { part, pattern } from '../../../../lib/text/pattern.ts';

export const TODO = part`to[ -]?do`;
/** One entry on the list. */
export const ITEM = part`reminder|${TODO}(?: item)?|task|chore|item|entry`;
const ITEMS = part`reminders|${TODO}'?s|tasks|chores|errands|action items`;
const OWNER = part`(?:my|the|our|this|today's)(?: (?:current|complete|entire|whole|full|daily|own|personal|work))?`;

const KIND = part`${TODO}'?s?|tasks?|reminders?|chores?|errands?|agenda|things to (?:do|remember)|
  (?:honey|must|need to|have to)[ -]do|
  jobs?`;
const TO_BE_DONE = part`(?:that )?(?:i (?:have|need|want) )?to (?:do|remember|accomplish|complete|get done)`;
const LIST_OF = part`list (?:of (?:\w+ ){0,2}?(?:${ITEMS}|things|stuff)(?: ${TO_BE_DONE})?|(?:of \w+ )?to do)`;

/** The to-do list by any of its names. A shopping list or a playlist is not it. */
export const LIST = part`
  my (?:[a-z]+ ){1,2}${TODO} list\b|
  (?:${OWNER} )?(?:${KIND} ?list|${LIST_OF}|${ITEMS}(?: to (?:do|complete))?)\b|
  ${OWNER} (?:list\b(?! of)|(?<=my )check ?list\b|${TODO}\b(?! [a-z]{4})|agenda\b|plate\b)|
  my things to do\b|my reminder$`;

export const CHINESE_ITEM = part`待办(?:事项)?|代办(?:事项)?|提醒(?:事项)?|任务|备忘录?|todo`;
export const CHINESE_LIST = part`(?:我的?)?(?:${CHINESE_ITEM}(?:列表|清单)?|(?<![放物])(?:列表|清单))`;

export const MENTIONS_LIST = pattern`\b${LIST}|待办|代办|任务|提醒|备忘`;

export const I_WANT = part`i(?: need| want| would like|'d like|d like| would love|'d love| have)`;

export const PRONOUN = part`it|this(?: one)?|that(?: one)?|them|these|those|它|[这那][个条项件些]?事?`;

const QUESTION_WORD = part`what|whats|which|when|where|who|whom|whose|why|how|hows`;
const AUXILIARY = part`
  (?:is|are|am|was|were|does|did|has|will|would|should(?! probably| really)|shall|can|could|may|might|isn't|aren't|
  won't|don't you)\b(?!')|
  (?:do|have) (?:i|you|we|they|u)\b|do my .{1,30} (?:have|include)\b`;

export const QUESTION = pattern`
  ^(?:${QUESTION_WORD}\b|${AUXILIARY})|\?$|[吗么呢][.!]?$|什么|怎么|怎样|如何|多少|哪|谁|几[点个号条]|是否|有没有|是不是|
  会不会|为啥|有啥|多[冷热久远]`;
