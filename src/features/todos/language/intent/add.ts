import { OPENING_COURTESY } from '../../../../lib/text/courtesy.ts';
import { after, fold, slice, spanOf, strip, tidy } from '../../../../lib/text/fold.ts';
import { anyOf, part, pattern } from '../../../../lib/text/pattern.ts';
import type { Framing } from '../draft/draft.ts';
import { CHINESE_THIS, THIS } from '../draft/pointing.ts';
import { addOf } from './new-todo.ts';
import { remind, reminder } from './remind.ts';
import type { IntentRule } from './request.ts';
import { startsWithTaskVerb } from './task-words.ts';
import { CHINESE_LIST, I_WANT, ITEM, LIST, QUESTION, TODO } from './vocabulary.ts';

const PUT = anyOf(`
  add put put_down include place throw stick insert append write write_down jot jot_down note note_down pop save enter get
  list mark_down tack tack_on pencil pencil_in record log schedule slot slap plug toss set type adding putting
`);
const IN_CHINESE_LIST = part`${CHINESE_LIST}[里中上]?面?`;
const ONTO_LIST = pattern`(?:^|,? )(?:as an? ${ITEM} )?(?:to|on|onto|on to|in|into|
  (?:at|to|on) the (?:top|bottom|end) of) ${LIST}(?: (?:i need|please) to\b)?|
  [ ]as an? (?:new )?(?:reminder|${TODO}|task)(?: item)?$| ${TODO} list$(?<!(?:my|the|a) ${TODO} list)|
  [到进入至在]${IN_CHINESE_LIST}`;
const PUT_OPENING = pattern`
  ^(?:(?:${I_WANT} to|(?:can|could|may) (?:i|we)|make sure to|remember to|
  don't forget to) )?${PUT}\b(?: the ${ITEM} of\b)?|
  ^(?:添加|加入|加上|新增|[加记])`;
const PUT_CLOSING = pattern`(?:
  ,? (?:so |and )?(?:please |can you )?${PUT} (?:it|that|this)|
  [ ](?:needs? to|has to|should|must) (?:be|go)(?: put| added)?|
  (?: to be| be| is| gets)? (?<! i | i've | have | had )(?:put|added|placed|included|listed|written)| (?:belongs|goes)|
  添加|[加放记写]
)$`;
const WANTS_THERE = pattern`^${I_WANT}(?<!have) (?!to |you |nothing|everything|all |what|the (?:items|things|tasks))|
  ^make sure `;
const ASKS_LEAVE = /^(?:can|could|may) (?:(?:i|we) |.{1,80} be (?:added|put) )/;
const IS_NEGATED =
  /(?:\bnot|n't|\bno longer) (?:need|have|want|be)\b|^(?:don't|do not|never) (?!forget)|^(?:别|不要|不用)/;
const WANTING = pattern`^(?:can|could|make sure(?: that)?|${I_WANT}(?: to| for)?) |^[把将]`;
const READS_ALL =
  /^(?:me |out |off )?(?:everything|what|all(?: the| of the| my)?(?: items| things| tasks)?$|the (?:items|things|tasks)\b|rid )/;
const NAMED_ITEM: Framing = { link: /^(?:remember |it )?to |^(?:an? )?(?:task|item|reminder) (?:to|for) / };

/** "Put X on my list", in any order of its parts. */
const ontoList: IntentRule = (request) => {
  const line = strip(request.line, /\?$/);
  const onto = ONTO_LIST.exec(line.text);
  if (!onto || (QUESTION.test(line.text) && !ASKS_LEAVE.test(line.text))) return null;
  const [before, rest] = [slice(line, 0, onto.index), slice(line, spanOf(onto).end)];
  if (IS_NEGATED.test(before.text)) return null;
  const named = before.text === '' ? after(tidy(rest), PUT_OPENING) : after(before, PUT_OPENING);
  // "List everything on my list" and "get what is on my list" ask to see it.
  if (named && READS_ALL.test(named.text)) return null;
  if (named)
    return addOf(
      before.text === '' ? named : fold(`${strip(named, / (?:added|put|down)$/).raw} ${rest.raw}`),
      request,
      NAMED_ITEM,
    );
  if (!PUT_CLOSING.test(before.text) && !WANTS_THERE.test(before.text)) return null;
  return addOf(fold(`${strip(before, PUT_CLOSING, WANTING, / is$/).raw} ${rest.raw}`), request);
};

const CREATE = anyOf('add create make new log save set_up');
const CHINESE_CREATE = anyOf('添加 新建 创建 新增 增加 建立 加上 加入 加 建 记');
const NEW_ITEM = pattern`^(?:
  (?:${I_WANT} to )?${CREATE}(?: me)?(?: an?| another)?(?: new)? (?:${TODO}|task)s?\b(?! list)(?: item)?|
  (?:${TODO}|task|action item|note to self)s? ?:|todo(?= [a-z-])(?! list)|
  (?:update|amend|edit|change) ${LIST} (?:with|to include|to add|by adding|and add)|
  (?:[给为]我)?${CHINESE_CREATE}一?[个条项]?新?的?(?:待办(?:事项)?|任务|todo|备忘)|
  (?:[在往]${IN_CHINESE_LIST}|${CHINESE_LIST}[里中]面?)${CHINESE_CREATE}一?[个条项]?|
  (?:待办|任务|备忘):|记一下|记下来?|记录一下|记着|记住
)`;

const newItem: IntentRule = (request) => {
  const body = after(request.line, NEW_ITEM);
  return body && addOf(body, request, { link: /^(?:to|for|called|named)\b(?!-)/ });
};

const MAKE_THIS = pattern`^(?:(?:make|turn) (?!it a reminder)${THIS} (?:into )?an? (?:${TODO}|task|reminder)\b|(?:save|keep) ${THIS} for later\b|
  把?${CHINESE_THIS}(?:[变转设记做存][成为]一?个?(?:待办|任务|提醒)|记一?下来?))`;

/** "Make this a to-do", "save this for later". Under a to-do, "it" is that to-do. */
const makeThis: IntentRule = (request) => {
  const rest = request.followUp ? null : after(request.line, MAKE_THIS);
  const meaning = rest && addOf(fold(`this ${rest.raw}`), request);
  return meaning?.intent === 'todo.add' && meaning.aboutThis ? meaning : null;
};

const ADD = /^add\b:?|^(?:添加|新增|新建)/;
const DESTINATION = / (?:to|onto|into|plus) |\d and \d|[到至进]/;

/** "Add milk". With a destination, as in "add salt to the soup", the verb belongs to the thing to do. */
const add: IntentRule = (request) => {
  const { line, isCommand } = request;
  const body = after(line, ADD);
  if (!body) return null;
  if (isCommand) return remind({ ...request, line: strip(body, OPENING_COURTESY) }) ?? addOf(body, request);
  return startsWithTaskVerb(body.text) || !DESTINATION.test(body.text) ? addOf(body, request) : null;
};

/** Rules whose words ask for a to-do outright, whatever the to-do itself says. */
export const explicitAdds: IntentRule[] = [remind, makeThis, ontoList, reminder, newItem, add];
