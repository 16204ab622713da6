import type { Folded } from '../../../../lib/text/fold.ts';
import { anyOf, part, pattern } from '../../../../lib/text/pattern.ts';
import { isTypoOf } from '../../../../lib/text/typos.ts';
import type { Calendar } from '../../../../lib/time/calendar.ts';
import { findPhrases } from '../../../../lib/time/chrono.ts';
import type { Meaning } from '../reading.ts';
import { done, pause, remove, resume, skip, snooze } from './actions.ts';
import { explicitAdds } from './add.ts';
import { edit } from './edit.ts';
import { dropsException } from './exceptions.ts';
import { digest, keyword } from './keywords.ts';
import { listCommand, listQuestion } from './list.ts';
import { addOf } from './new-todo.ts';
import { firstMeaning, type IntentRule, type Request } from './request.ts';
import { splitLeadingList } from './shared-list.ts';
import { startsWithTaskVerb } from './task-words.ts';

/** A rule that counts only after its own word, since any other text after `/todo` is a new to-do. */
function onlyAfter(word: RegExp, rule: IntentRule): IntentRule {
  return (request) => (word.test(request.line.text) ? rule(request) : null);
}

const emptyList: IntentRule = ({ line, more, list }) =>
  line.text === '' && more === '' ? { intent: 'todo.list', filter: {}, list } : null;

/** With an id, "complete 3" is a command; with words, "complete the form" is a to-do. */
const OTHER_VERB = anyOf('complete finish close cancel move reschedule postpone change update set mark tag untag');
const BY_ID = part`${OTHER_VERB} #?\d+(?: |,|$)`;

const LIKE_COMMAND = pattern`^(?:[a-z]+ #?\d{1,6}(?: to)?(?: [^ ]+)?|
  ${anyOf('move assign unassign reassign reopen purge clear reset stats status sort share search find')}(?: all)?)$`;

/** It has the shape of a subcommand that Errand lacks, and would make a senseless to-do. "Buy 2 cables" does not. */
function isUnknownCommand({ line: { text } }: Request): boolean {
  // "Lsit" is a slip for "list", and "lint" another word.
  const isSlipFor = (name: string): boolean =>
    isTypoOf(text, name) && [...text].every((letter) => name.includes(letter));
  if (['list', 'done', 'delete', 'snooze', 'digest'].some(isSlipFor)) return true;
  return (
    LIKE_COMMAND.test(text) &&
    !(startsWithTaskVerb(text) && / \d+ [a-z]|\d{3}/.test(text)) &&
    findPhrases(text).length === 0
  );
}

const SUBCOMMANDS: IntentRule[] = [
  emptyList,
  keyword,
  onlyAfter(/^(?:digest|(?:每日)?(?:摘要|简报)|每日汇总)/, digest),
  snooze,
  listCommand,
  onlyAfter(pattern`^(?:done\b|已?完成|搞定|${BY_ID})`, done),
  onlyAfter(pattern`^(?:(?:delete|del|rm|remove)\b|删|移除|清空|取消#?\d|${BY_ID})`, remove),
  onlyAfter(pattern`^(?:(?:edit|rename)\b|编辑|修改|重命名|${BY_ID})`, edit),
  onlyAfter(/^(?:skip\b|跳过)/, skip),
  onlyAfter(/^(?:pause\b|暂停)/, pause),
  onlyAfter(/^(?:resume\b|unpause\b|恢复|继续#?\d)/, resume),
  onlyAfter(
    /^(?:what|when)(?:'s|s| is| are| do| did)\b|^how many |^(?:find|search) [^ ]+$|^(?:overdue|today)$|^我的待办$|^待办$/,
    listQuestion,
  ),
  ...explicitAdds.map((rule) => onlyAfter(/^add\b|^(?:添加|新增|新建)/, rule)),
];

function commandIn(line: Folded, more: string, calendar: Calendar, followUp: boolean): Meaning {
  const request: Request = { line, more, calendar, list: null, followUp, asksBot: false, isCommand: true };
  const shared = splitLeadingList(line);
  const sharedRequest = shared && { ...request, line: shared.line, list: shared.list };
  const meaning = (sharedRequest && firstMeaning(SUBCOMMANDS, sharedRequest)) ?? firstMeaning(SUBCOMMANDS, request);
  if (meaning) return meaning;
  if (isUnknownCommand(sharedRequest ?? request)) return { intent: 'unknown', smallTalk: null };
  // "Team lunch" is a title, but a channel's token can only name its list.
  const adding = shared?.isToken && sharedRequest ? sharedRequest : request;
  return firstMeaning(explicitAdds, adding) ?? addOf(adding.line, adding);
}

export function meaningOfCommand(line: Folded, more: string, calendar: Calendar, followUp: boolean): Meaning {
  const meaning = commandIn(line, more, calendar, followUp);
  return dropsException(line.text, meaning) ? { intent: 'unknown', smallTalk: null } : meaning;
}
