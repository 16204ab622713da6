import { after, type Folded, fold, slice, strip } from '../../../../lib/text/fold.ts';
import { part, pattern, regExp } from '../../../../lib/text/pattern.ts';
import { DURATION as ENGLISH_DURATION } from '../../../../lib/time/en/offsets.ts';
import { saysTime } from '../../../../lib/time/reading.ts';
import { noTiming } from '../../../../lib/time/resolve.ts';
import { readTimeAlone } from '../../../../lib/time/time-alone.ts';
import { findTiming } from '../../../../lib/time/timing.ts';
import { DURATION as CHINESE_DURATION } from '../../../../lib/time/zh/offsets.ts';
import { findNotice } from '../draft/notice.ts';
import type { Meaning, Selection } from '../reading.ts';
import type { IntentRule, Request } from './request.ts';
import { findScope, readSelection, splitLeadingSelection } from './selection.ts';
import { CHINESE_LIST, I_WANT, ITEM, LIST, MENTIONS_LIST, QUESTION } from './vocabulary.ts';

/** How much a way of saying it needs before it counts as an action on a to-do. */
type Certainty =
  /** The words are about nothing else. */
  | 'sure'
  /** Unless the rest makes it a new to-do: "delete old branches on Friday". */
  | 'likely'
  /** Only with an id, a word for the list, or a to-do in sight: "cancel 3", but not "cancel my flight". */
  | 'doubtful';

/** The group `name` holds the words that name the to-do. */
type Shape = [shape: RegExp, certainty: Certainty];

function shape(certainty: Certainty): (strings: TemplateStringsArray, ...parts: string[]) => Shape {
  return (strings, ...parts) => [regExp(`^${part(strings, ...parts)}$`, 'd'), certainty];
}
const [sure, likely, doubtful] = [shape('sure'), shape('likely'), shape('doubtful')];

const NAME = '(?<name>.{0,600}?)';
const I_WANT_TO = part`(?:${I_WANT} to )?`;
const NAMES_ITEM = pattern`\b${ITEM}\b`;

const NAMES_OWN_LIST = /\bmy\b|reminder|to-?do|我的|提醒|待办/;
const FROM_ELSEWHERE = / (?:from|off|on) (?:my|the|your) /;

function isMeant(certainty: Certainty, name: Folded, selection: Selection, request: Request): boolean {
  const { line, calendar, followUp, isCommand } = request;
  if (certainty === 'sure' || selection.kind === 'numbers' || (isCommand && /^del|^删除/.test(line.text))) return true;
  const namesList = MENTIONS_LIST.test(line.text) || NAMES_ITEM.test(name.text);
  if (namesList && NAMES_OWN_LIST.test(line.text)) return true;
  if (selection.kind === 'context') return namesList || certainty === 'likely' || followUp;
  if (selection.kind === 'words' && findTiming(name, calendar).spans.length > 0) return false;
  return namesList || (certainty === 'likely' && (isCommand || !FROM_ELSEWHERE.test(name.text)));
}

function selectionBy(shapes: Shape[], line: Folded, request: Request): Selection | null {
  for (const [words, certainty] of shapes) {
    const match = words.exec(line.text);
    if (!match) continue;
    const name = slice(line, ...(match.indices?.groups?.name ?? [0, 0]));
    const selection = readSelection(name, request.calendar);
    if (isMeant(certainty, name, selection, request)) return selection;
  }
  return null;
}

const FINISHED = part`done|complete|completed|finished`;
const CHINESE_FINISHED = part`完成|做完|搞定|办完|做好|弄好|办好|写完`;
const TICK = part`check|tick|cross|scratch|strike|mark`;

const DONE: Shape[] = [
  sure`(?:i(?:'ve| have)? (?:just |already )?(?:finished|did|completed|done) )${NAME},? (?:so|and) (?:please |
    you can )?${TICK} (?:it|that) off\b.*`,
  sure`i(?:'ve| have)? (?:just |already )?(?<name>[a-z]{2,}ed\b.{0,200}?),? (?:so )?${TICK} (?:it|that) off\b.*`,
  sure`${NAME} (?:is|are) ${FINISHED},? (?:so |and )?(?:please |you can )?(?:${TICK}|take|remove) (?:it|that|
    them) (?:off|from)\b.*`,
  sure`${I_WANT_TO}(?:mark|set|flag) ${NAME} ?(?:as |to )?\b${FINISHED}(?: (?:on|in) ${LIST})?`,
  sure`mark (?:as )?${FINISHED}:? ${NAME}`,
  sure`${I_WANT_TO}${TICK} off ${NAME}`,
  sure`${I_WANT_TO}${TICK} ${NAME} (?:off|out)(?: (?:of |on |from )?${LIST})`,
  sure`(?:cross|scratch|strike) (?:out )?${NAME} (?:from|on) ${LIST}`,
  likely`${TICK} ${NAME} off`,
  sure`(?:all |it's |its |that's |it is |i'm |i am )?(?:done|finished|completed|did it)(?: now| already)?`,
  sure`done(?: with|:)? (?!deal$)${NAME}`,
  likely`(?:i(?:'ve| have|'m| am)? )?(?:just |already )?(?:finished|completed|done)(?: with)? ${NAME}`,
  likely`complete(?! an? )(?: |$)${NAME}`,
  doubtful`(?:finish|close|resolve|(?:i )?did) ${NAME}`,
  likely`${NAME} (?:is|are) (?:all |now )?${FINISHED}`,
  doubtful`${NAME} ${FINISHED}`,
  sure`[把将]?${NAME}(?:标记|标|设置?|改)[为成]?已?完成`,
  sure`(?:标记完成|勾掉|划掉)${NAME}`,
  likely`我?(?:已经?)?(?:完成|${CHINESE_FINISHED}(?=了|$))了?:?${NAME}`,
  likely`[把将]?${NAME}我?(?:(?:已经?)?${CHINESE_FINISHED}[了啦]|已完成|勾掉|划掉)`,
  doubtful`${NAME}${CHINESE_FINISHED}`,
];

const CHINESE_DELETE = part`删除|删掉|删了|移除|去掉|清除|清空|清掉|删去`;

const DELETE: Shape[] = [
  likely`${I_WANT_TO}(?:delete|del|remove|rm)\b:? ?${NAME}`,
  doubtful`${I_WANT_TO}(?:cancel|erase|clear(?: out)?|wipe(?: out)?|empty(?: out)?|drop|trash|discard|scrap|nix|dismiss|
    get rid of|forget(?: about)?|never mind(?= the )|turn off|blank out|nuke|purge|eliminate|throw (?:away|out)|
    toss(?: out)?|ditch|scrub|
    destroy|omit|do away with|(?:reset|disable|deactivate|stop|kill|clean out|
    clean off)(?=.{0,40} (?:${LIST}|reminder)$))\b ?${NAME}`,
  sure`${I_WANT_TO}(?:take|get|knock|pull) (?:off |out |away )?${NAME} (?:off(?: of)?|out of|from|of) ${LIST}`,
  sure`(?:i )?(?:don't|do not|no longer) (?:need|want) (?:to )?${NAME} (?:on|in) ${LIST}(?: any ?more)?`,
  sure`(?:i )?(?:don't|do not|no longer) (?:need|want|have) (?:to )?${NAME}(?: any ?more)?[,;]? (?:so )?(?:please )?
    (?:take|remove|delete) (?:it|that)\b.*`,
  doubtful`stop(?: (?:it|this|that|reminding us))?|停止|停掉`,
  sure`(?:(?:stop reminding|don't remind|do not remind) me|
    i (?:no longer|don't|do not) (?:want|need) to be reminded)(?: (?:to|about|of))? ?${NAME}(?: any ?more)?`,
  sure`${NAME} (?:(?:doesn't|does not|don't|do not) (?:need|have) to|no longer (?:needs?|has) to) be (?:on|
    in) ${LIST}(?: any ?more)?`,
  sure`(?:i )?(?:don't|do not|no longer) (?:need|want) (?<name>(?:the|my|that) .{0,80}?reminder.{0,80}?|
    ${LIST})(?: any ?more)?`,
  sure`(?!(?:read|list|rattle|name|tell|call)\b)${NAME} off (?:of )?${LIST}`,
  likely`(?:我[想要]|给我)?(?:从${CHINESE_LIST}[里中上]?面?)?${CHINESE_DELETE}:?${NAME}`,
  likely`[把将]?${NAME}(?:给)?${CHINESE_DELETE}[了掉]?`,
  doubtful`(?:我[想要])?(?:取消|关闭|关掉|(?:撤销|停止|停掉)(?=.{0,40}提醒))掉?${NAME}`,
  doubtful`[把将]?${NAME}(?:取消|关掉|不要|不用)[了掉]?`,
  sure`(?:不用|不要|别)再?提醒我${NAME}了?`,
];

const SKIP: Shape[] = [
  sure`skip (?:it )?(?:today|this (?:time|week|one)|the next one)|[这本]一?次(?:跳过|不做了)|跳过[这本]一?次`,
  doubtful`skip\b ?${NAME}(?: this time| today| this week)?`,
  likely`skip (?!to |ahead|the next|next|this|forward)${NAME}(?: this time| today| this week)?`,
  likely`跳过${NAME}`,
];
const PAUSE: Shape[] = [
  likely`(?:pause |suspend |暂停)${NAME}`,
  doubtful`pause|put ${NAME} on hold`,
  doubtful`[把将]${NAME}暂停`,
];
const RESUME: Shape[] = [likely`(?:resume |unpause |恢复)${NAME}`, doubtful`(?:resume|unpause|继续)${NAME}`];

function action(intent: 'todo.done' | 'todo.skip' | 'todo.pause' | 'todo.resume', shapes: Shape[]): IntentRule {
  return (request) => {
    const selection = QUESTION.test(request.line.text) ? null : selectionBy(shapes, request.line, request);
    return selection && { intent, selection, list: request.list };
  };
}

export const done = action('todo.done', DONE);
export const skip = action('todo.skip', SKIP);
export const pause = action('todo.pause', PAUSE);
export const resume = action('todo.resume', RESUME);

const STOP_REPEATING: Shape[] = [
  doubtful`(?:stop|don't|do not|no more) (?:repeat(?:ing|s)?|recurring)\b ?${NAME}(?: ?any ?more)?`,
  doubtful`(?:stop|end|cancel|remove|turn off) (?:the )?(?:repeats?|recurrence|series)(?: (?:of|on|for) ${NAME})?`,
  doubtful`${NAME}(?:以后)?(?:停止|取消|结束|不再|不要再?|不用再?|别再?)重复了?`,
];

export const remove: IntentRule = (request) => {
  if (QUESTION.test(request.line.text)) return null;
  const series = selectionBy(STOP_REPEATING, request.line, request);
  if (series) return { intent: 'todo.delete', selection: series, scope: 'repeat', list: request.list };
  const { scope, rest } = findScope(request.line);
  const selection = selectionBy(DELETE, rest, request);
  if (!selection) return null;
  // 清空待办 and "clear my to-do" mean all of it, though they name nothing.
  const isAll = selection.kind === 'context' && /清空|^(?:clear|empty|wipe) (?:out )?my/.test(rest.text);
  return {
    intent: 'todo.delete',
    selection: isAll ? { kind: 'filter', filter: {} } : selection,
    scope,
    list: request.list,
  };
};

const SNOOZE = /^snooze\b:?|^(?:稍后提醒我?|延后提醒|推迟提醒|小睡|贪睡|暂缓)/;
const AGAIN = pattern`
  ^(?:remind|ping|tell) me(?: about (?:it|this|that))? (?:again|later)\b|
  再提醒我?(?:一[下次])?$|
  ^(?:稍后|等会儿?|待会儿?|晚点|过会儿?)再?提醒我?$`;
const COMMAND_SNOOZE = /^(?:推迟|延后|稍后)/;
const LENGTH_AT_END = pattern`(?:(?:^| )(?:for |by |in )?(?:another (?=\d))?(?<english>${ENGLISH_DURATION})|
  (?<chinese>${CHINESE_DURATION})后?)$`;

function snoozeOf(words: Folded, { calendar, list }: Request): Meaning {
  const meaning = (selection: Selection, time: Folded): Meaning => {
    const until = time.text
      ? readTimeAlone(strip(time, /^(?:until|till|til|to) |^[到至]/), calendar).timing
      : noTiming();
    const isUnread = time.text !== '' && !saysTime(until);
    return {
      intent: 'todo.snooze',
      selection,
      until: isUnread ? { ...until, problem: { kind: 'impossible', words: time.raw } } : until,
      list,
    };
  };
  const length = LENGTH_AT_END.exec(words.text);
  if (length)
    return meaning(
      readSelection(slice(words, 0, length.index), calendar),
      fold(length.groups?.english ?? length.groups?.chinese ?? ''),
    );
  const lead = splitLeadingSelection(words);
  if (lead) return meaning(lead.selection, lead.rest);
  const { timing, rest } = readTimeAlone(words, calendar);
  return {
    intent: 'todo.snooze',
    selection: readSelection(strip(rest, /(?:^| )to$|[到至]$/), calendar),
    until: timing,
    list,
  };
}

export const snooze: IntentRule = (request) => {
  const { line, followUp, isCommand } = request;
  const named = after(line, SNOOZE) ?? (isCommand ? after(line, COMMAND_SNOOZE) : null);
  if (named) return snoozeOf(named, request);
  if (!followUp || findNotice(line, request.calendar)) return null;
  const time = strip(line, AGAIN, /^remind me\b|提醒我$|^(?:later|not now)$/);
  const meaning = time.text === line.text ? null : snoozeOf(time, request);
  return meaning?.intent === 'todo.snooze' && meaning.selection.kind === 'context' ? meaning : null;
};
