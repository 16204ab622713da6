import { CLOSING_MARKS } from '../../../../lib/text/courtesy.ts';
import { after, EMOJI, fold, shown, strip } from '../../../../lib/text/fold.ts';
import { anyOf, part, pattern } from '../../../../lib/text/pattern.ts';
import { findPhrases } from '../../../../lib/time/chrono.ts';
import { namesDay } from '../../../../lib/time/facts.ts';
import { DAY, isPossible, timesOf } from '../../../../lib/time/resolve-clock.ts';
import { readTimeAlone } from '../../../../lib/time/time-alone.ts';
import { formatWallTime } from '../../../../lib/time/wall-clock.ts';
import type { Meaning } from '../reading.ts';
import type { IntentRule } from './request.ts';
import { CHINESE_ITEM, CHINESE_LIST, LIST } from './vocabulary.ts';

const HELP = pattern`^(?:
  help|help me|usage|commands|\?|who are you|how do(?:es)? (?:i use )?(?:this|you|it)(?: work)?|
  (?:what (?:else )?|how )(?:(?:can|do) you|are you able to) (?:do|help(?: me)?(?: with)?)(?<!how do you do)(?: for me)?|
  帮助|使用说明|你是谁|你?(?:怎么|如何)使?用你?|
  你?都?还?(?:(?:能|会|可以)?(?:[帮为]我)?[做干]|能|会|有)(?:些?什么|哪些|啥|嘛)(?:事情?|功能|用)?[呢呀啊]?
)$`;
const UNDO =
  /^(?:undo|revert)(?: (?:it|that|this|the last (?:one|change)))?$|^(?:撤销|撤回|撤消)(?:一下|刚才的?(?:操作)?|上一步)?$/;
const PLAN = pattern`^(?:
  plan|(?:plan|organi[sz]e|prioriti[sz]e)(?: out)? (?:my day|the day|today)(?: for)?(?: today)?|(?:what(?:'s| is) )?
  (?:my|the|today's) plan(?: for today| today)?|
  what should i (?:do|work on|focus on|start with) (?:first|next|today)|
  (?:规划|计划|安排)(?:一下)?(?:我的)?(?:今天|今日|一天)?的?(?:日程|工作|${CHINESE_ITEM})?|今[天日]的?(?:计划|规划)
)$`;
const ARCHIVE = pattern`^(?:
  archive(?: (?:all|my|the|done|finished|completed|everything|last week's|ones|items|${LIST})){0,5}|
  归档(?:所有|全部)?(?:已完成|上周)?的?${CHINESE_ITEM}?|[把将](?:所有|全部)?(?:已完成|做完|
  上周)的?${CHINESE_ITEM}?都?归档
)$`;
const SETTINGS = /^(?:settings|preferences|设置)$/;
const FORMAT = part`(?<format>csv|ics|ical|icalendar|calendar|日历)(?: file|文件|格式)?`;
const EXPORT = pattern`^(?:(?:export|download(?= my))(?: ${LIST}| all| everything)?(?: as| to| in)?(?: an?)? ?|
  导出${CHINESE_LIST}?[为成到]?)${FORMAT}?$`;
const IMPORT = pattern`^(?:import(?: (?:this|these|my|a|the|from|file|csv|xlsx|excel|spreadsheet|todoist|ticktick|trello|asana|outlook|${LIST})){0,4}|
  导入(?:这个|文件|表格|csv|excel|${CHINESE_LIST}){0,3})$`;

/** Requests that are a fixed phrase. "Plan the offsite" and "import the data" are to-dos. */
export const keyword: IntentRule = ({ line, list }) => {
  const text = line.text.replace(CLOSING_MARKS, '') || line.text;
  if (HELP.test(text)) return { intent: 'help' };
  if (UNDO.test(text)) return { intent: 'todo.undo', list };
  if (PLAN.test(text)) return list ? { intent: 'todo.digest', action: 'now', list } : { intent: 'todo.plan' };
  if (SETTINGS.test(text)) return { intent: 'todo.digest', action: 'show', list };
  if (ARCHIVE.test(text)) return { intent: 'todo.archive', list };
  const exported = EXPORT.exec(text);
  // Only a person's own list has files, and it must not stand in for the channel's.
  if (list && (exported || IMPORT.test(text))) return { intent: 'unknown', smallTalk: null };
  if (IMPORT.test(text)) return { intent: 'todo.import' };
  return exported && { intent: 'todo.export', format: (exported.groups?.format ?? 'csv') === 'csv' ? 'csv' : 'ics' };
};

const DIGEST = pattern`^(?:
  (?<verb>send|show|give|turn on|turn off|switch on|switch off|enable|disable|stop|start|resume|pause|set|change|move|
  turn|switch|when is)(?: me)? )?(?:my |the |today's )?(?:daily |morning )?digest\b(?: time)?|
  ^把?(?<chineseVerb>发送?|开启|打开|关闭|关掉|停止|暂停|取消|设置)?(?:我的)?(?:每日|今日)?(?:摘要|简报|汇总(?<=日汇总))
  (?:时间)?`;

function timeOfDay(words: string): string | null {
  const text = fold(`at ${words}`).text;
  const [phrase, ...others] = findPhrases(text);
  if (!phrase || others.length > 0 || phrase.end < text.length || phrase.start > 3) return null;
  const { clock, zone } = phrase.facts;
  if (namesDay(phrase.facts) || zone || (clock && !isPossible(clock))) return null;
  // A digest opens the day, so "6:30" is in the morning.
  const [seconds] = timesOf(phrase.facts, 'morning');
  return seconds === undefined ? null : formatWallTime((seconds % DAY) * 1000).slice(11, 16);
}

export const digest: IntentRule = ({ line, list, isCommand, calendar }): Meaning | null => {
  const match = DIGEST.exec(line.text);
  const rest = match && after(line, DIGEST);
  if (!match || !rest) return null;
  const value = strip(rest, CLOSING_MARKS, /^(?:to|at|for) |^[改设调]置?[到为成]/);
  const said = `${match.groups?.verb ?? match.groups?.chineseVerb ?? ''} ${value.text}`.trim();
  const time = value.text ? timeOfDay(value.raw) : null;
  const meaning = { intent: 'todo.digest', list } as const;
  const pause = /^(?:pause|stop|(?:turn |switch )?off|暂停) ?(?:until|till|for|到|至)? ?(?<when>.+)/.exec(said)?.groups
    ?.when;
  const until = pause && readTimeAlone(fold(pause), calendar).timing.due;
  if (until) return { ...meaning, action: 'pause', until: until.slice(0, 10) };
  if (time) return { ...meaning, action: 'set', time, words: shown(value) };
  if (/^(?:turn |switch )?(?:off|disable|stop|pause|关闭?|关掉|停止|暂停|取消)$/.test(said))
    return { ...meaning, action: 'off' };
  if (/^(?:turn |switch )?(?:on|enable|start|resume|开启?|打开)$/.test(said)) return { ...meaning, action: 'on' };
  if (/^(?:(?:send|show|give|发送?) ?)?(?:now|现在|立即|马上)?$/.test(said) && said)
    return { ...meaning, action: 'now' };
  if (/^(?:when is|status|settings?|set|设置)?$/.test(said)) return { ...meaning, action: 'show' };
  return isCommand || /^\d/.test(value.text) ? { ...meaning, action: 'set', time: null, words: shown(value) } : null;
};

const GREETING = anyOf(`
  hi hello hey hiya howdy yo greetings morning good_morning good_afternoon good_evening how_are_you what's_up
  你好 您好 嗨 哈喽 早 早安 早上好 上午好 下午好 晚上好 在吗
`);
const THANKS = anyOf(`
  thanks thank_you thx ty cheers many_thanks ok okay k kk great cool nice perfect awesome good got_it sounds_good
  will_do sure alright noted 谢谢 多谢 感谢 谢了 好的 好 收到 明白 知道了 嗯 辛苦了 太好了 👍 🙏
`);
const PADDING = part`[ ,.!?~${EMOJI}]|there|errand|bot|all|everyone|so much|very much|a lot|again|[你啦了呀啊]`;
const IS_GREETING = pattern`^(?:${GREETING}${PADDING}{0,9}){1,3}$`;
const IS_THANKS = pattern`^(?:${THANKS}${PADDING}{0,9}){1,3}$|^${EMOJI}{1,5}$`;

export function smallTalkIn(text: string): 'greeting' | 'thanks' | null {
  if (IS_GREETING.test(text)) return 'greeting';
  return IS_THANKS.test(text) ? 'thanks' : null;
}
