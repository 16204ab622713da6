// Words that stand for another message, which was forwarded or begins the thread.

import { fold, strip, tidy } from '../../../../lib/text/fold.ts';
import { anyOf, part, pattern } from '../../../../lib/text/pattern.ts';

export const THIS = part`(?:this|that|it)(?: message| thread| one)?`;
export const CHINESE_THIS = part`(?:它|[这那](?:[个条]消息|[个件]?事情?|[个条]))`;

const ONLY_THIS = pattern`^(?:
  (?:${anyOf('do look_at read check reply_to follow_up_on')} )?${THIS}|(?:from|of|out of) this(?: message)?|${CHINESE_THIS}
)$`;
const VERB_AND_THIS = pattern`^(?:(?!and )[a-z]+ ){1,4}${THIS}(?:$| ${anyOf('up out over off again with to for and')}\b)|
  ^.{0,6}${CHINESE_THIS}(?:一下)?$|^把?${CHINESE_THIS}.{2}一?下$|^把${CHINESE_THIS}[发转交给]|^.{1,2}一下$`;
/** Verbs that leave open what is to be worked on, as "exercise" and 跑步 do not. */
const ACT = anyOf(`
  follow_up follow-up followup reply respond answer review approve sign handle check read finish complete fix confirm verify
  investigate submit look look_at look_into take_a_look take_a_look_at have_a_look have_a_look_at deal_with take_care_of take
  do get_back circle_back chase triage resolve
`);
const CHINESE_ACT = anyOf(`
  处理 跟进 回复 答复 审批 审核 审阅 评审 批准 确认 核对 核实 检查 查看 排查 完成 搞定 解决 修复 提交 落实 负责 推进 反馈 签字
  签署 办理 看 读 做 办 弄 回 签 查 跟
`);
const ACTS = part`${ACT}(?:(?: and|,) ${ACT})?|(?:帮[忙我]|尽快|抓紧|[再先去来要]){0,2}(?:${CHINESE_ACT}[并和]?){1,2}(?:一?下|完毕?|[好掉])?`;
const ORDER = pattern`^(?:${CHINESE_THIS},?)?你?${ACTS}(?: ?(?:on )?${THIS}|${CHINESE_THIS})?吧?$`;
const ONE_WORD = /^(?:[a-z-]+(?: (?:up|out|off|back))?|[\u3400-\u9fff]{1,2}(?:一?下|[完好掉])?)$/;

const LATER = pattern`(?:^|[ ,]+)(?:(?:for |until )?(?:later(?: on)?|another (?:time|day))|again|some ?time|not (?:right )?now)\b(?: about\b)?|
  稍后|晚[点些]儿?|迟点|回头|以后|改天|有空|[等待过]一?会儿?`;
/** What is said of any message that is put aside. */
const PUT_ASIDE = pattern`^(?:(?:please|maybe|i'll) )?
  (?:${anyOf('save keep park bookmark leave hold do read look_at deal_with handle come_back_to')}(?: ${THIS})?)?(?:,? ?please)?$|
  ^${CHINESE_THIS}?(?:先?(?:保存|收藏|[存留放][着到]?)(?:一下)?,?)?再?(?:说|看看?|读|处理|弄)?(?:一?下)?吧?$`;

/** The title says nothing that the message itself would not: "this", "look at this". */
export function isOnlyThis(title: string): boolean {
  return ONLY_THIS.test(fold(title).text);
}

/** The title says what to do, but not with what: "sign this", "follow up", 处理. */
export function lacksObject(title: string): boolean {
  const said = fold(title);
  const { text } = tidy(strip(said, LATER));
  return VERB_AND_THIS.test(said.text) || VERB_AND_THIS.test(text) || ORDER.test(text);
}

/** Too short to tell one to-do from another, whatever the word is. */
export function isOneWord(title: string): boolean {
  return ONE_WORD.test(fold(title).text);
}

/** "Take a look", 看下这个: an order about a message, where "sent this" tells of one. */
export function ordersWorkOnThis(title: string): boolean {
  return ORDER.test(fold(title).text);
}

export function saysLater(title: string): boolean {
  return LATER.test(fold(title).text);
}

/** "This later", "save for later": neither a thing nor a time. */
export function isOnlyLater(title: string): boolean {
  const said = fold(title);
  const { text } = tidy(strip(said, LATER));
  return saysLater(title) && (PUT_ASIDE.test(text) || ONLY_THIS.test(text));
}
