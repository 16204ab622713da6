import { anyOf, part, pattern } from '../../../../lib/text/pattern.ts';

/** Verbs of work that a person does. A sentence that starts with one is a to-do even with no time. */
const CHORES = anyOf(`
  prepare prep finish finalize finalise submit review write rewrite draft file fix repair debug deploy ship merge refactor
  test retest document investigate migrate publish proofread sign print scan mail return renew buy purchase pick_up
  drop_off collect clean tidy wash vacuum mow water feed walk iron pack unpack declutter take_out throw_out bake
  follow_up followup reply respond email e-mail ping chase call phone pay invoice meet visit attend study practice practise
  revise rehearse exercise meditate hand_in turn_in fill_out fill_in sign_up back_up backup upload reach_out talk_to
  sync_with catch_up discuss interview onboard approve work_on sort_out wrap_up circle_back get_back_to look_into
  do_the do_laundry do_homework implement design reconcile audit rotate patch figure_out find_out
`);

/** Verbs that are as often a command to an assistant. They make a to-do only with a time, a priority or a tag. */
const ERRANDS = anyOf(`
  send text message book schedule order check update make get go do take bring read plan organize organise set_up setup
  start run create build cancel confirm ask tell give put move change replace install upgrade release push share present
  complete delete remove archive close open cook apply register research contact leave see watch drop pick grab charge
  arrange reserve transfer deposit post record learn try stop help join host lead deliver edit export import list wake
  stretch drink eat have verify restart train analyze analyse summarize summarise translate compare evaluate remind
  add backfill bump rerun retry revert roll rebase reindex resend revoke enable disable triage tune raise lower increase reduce scale
  cut tag monitor measure benchmark profile provision decommission notify invite request escalate forward nudge remember
  extend switch turn reset refresh rebuild redo rename configure validate estimate outline announce demo sync look snapshot
  assign unblock clarify consolidate deprecate download fetch gather generate inspect integrate introduce kick_off
  optimize optimise prune purge redeploy reboot reproduce resolve restore retrain revisit simplify terminate uninstall wire
`);

const CHINESE_CHORES = anyOf(`
  准备 提交 写 撰写 起草 整理 修复 修改 修 部署 上线 发布 合并 测试 审核 审批 审阅 评审 复习 练习 打印 签
  寄 取 拿 还 续费 续 缴 交 买 购买 采购 洗 打扫 收拾 浇 喂 遛 倒垃圾 跟进 回复 联系 报销 开会 参加 拜访
  面试 汇报 备份 处理 锻炼 健身 跑步 吃药 接 送 约 去 做 打电话 发邮件 回电话
`);
/** Makes the character before it part of another word, or of a remark: 还没, 去年, 做得好. */
const NOT_AN_OBJECT = '[了过着吗呢吧的么年有是好不得没行要在可能需差]|下来';
const WITH_SOMEONE = part`[给跟和找向].{1,12}${anyOf('打电话 打个电话 回电 发邮件 发消息 开会 确认 沟通 讨论 汇报')}`;

const CHINESE_ERRANDS = part`
  ${CHINESE_CHORES}|[发看读学见吃喝订付办查改开打]|完成|删除|取消|更新|确认|检查|安排|讨论|会议|[例周晨早年站]会|截止|
  到期|上课|考试|体检|聚餐|起床|
  出差|出发|复盘|总结|同步|沟通|生日|联调|评估|调研|设计|开发|实现|优化|分析|演示|答辩|申请|报名|预约|搬|
  值班|培训|运动|睡觉`;

const STARTS_WITH_CHORE = pattern`^(?:${CHORES}\b(?!')|order (?!(?:by|of|status|number|them|these)\b|#|\d{3})|
  ${CHINESE_CHORES}(?!${NOT_AN_OBJECT})|${WITH_SOMEONE})`;
const STARTS_WITH_ERRAND = pattern`^${ERRANDS}\b(?!')`;
const HAS_CHINESE_ERRAND = new RegExp(CHINESE_ERRANDS);

export function startsWithChore(text: string): boolean {
  return STARTS_WITH_CHORE.test(text);
}

export function startsWithTaskVerb(text: string): boolean {
  return STARTS_WITH_CHORE.test(text) || STARTS_WITH_ERRAND.test(text);
}

const WORK_THING = anyOf(`
  invoice deck slide doc documentation readme changelog contract proposal roadmap spec wiki runbook pr
  timesheet spreadsheet newsletter draft nda okr postmortem retro dashboard
`);
const NAMES_WORK = pattern`\b${WORK_THING}s?\b`;

/** "Send the invoice" needs no time to be a to-do, though "send a text" does. */
export function isOfficeWork(text: string): boolean {
  return STARTS_WITH_ERRAND.test(text) && NAMES_WORK.test(text);
}

export function hasChineseTaskVerb(text: string): boolean {
  return HAS_CHINESE_ERRAND.test(text);
}

const OBJECT_FOLLOWS =
  /^[a-z-]{3,}(?<!ed|ing|[^s]s) (?:(?:up|out|back|down|off) )?(?:the|an?|my|our|all) |^(?:[把将给跟和找向]|.{1,2}一下)/;

/** It begins with a verb, known or not: "reindex the cluster". */
export function isImperative(text: string): boolean {
  return startsWithTaskVerb(text) || (OBJECT_FOLLOWS.test(text) && !NO_VERB.test(text));
}

const NO_VERB = pattern`^${anyOf(`
  half fyi btw also today tomorrow and but for with from after before about not now was are had got did all into over during without what how why who when
  where love hate took went sent made saw met lost broke left found
`)} `;

const AUXILIARY = anyOf('is are was were has had will would should can could might must cannot');
const PAST = anyOf(`
  went got broke took ran came said told gave sent made saw met lost left found hit fell rose grew began did paid won wrote
`);
const PRESENT = anyOf(`
  starts begins ends expires closes opens joins leaves arrives lands goes comes moves slips runs resumes returns kicks says
  takes works wants needs looks seems sounds happens fails dies fires ships renews lasts stays keeps gets expects arrive remains
  continues meets presents occurs includes requires shows sends becomes finishes
`);

/** A verb that has a subject. One that stands before a noun has none: "fix failed tests", "find lost keys". */
export const FINITE = part`(?<![a-z'-])(?:${AUXILIARY}\b|[a-z]+(?:n't|'ll|'d|'re|'m|'ve)|(?:got|said|went|wants|needs|looks|seems|keeps)\b|
  (?<!\b(?:the|an?|my|our|to) )(?:[a-z]{2,}[^e ]ed|${PAST}|${PRESENT})
  (?=$|[,.]| \d| ${anyOf('at on in to for by from since until again the a an up out off down about us me it all fine this last')}\b))`;
