import type { schedulesEn } from './en.ts';

export const schedulesZh: typeof schedulesEn = {
  named: (number, title) => `定时任务 #${number}：${title}`,
  title: '定时任务',
  addTitle: '创建定时任务',
  saveStep: '保存定时任务',
  findStep: '查找定时任务',
  help: ['• `/errand schedule 每个工作日早上9点 请求内容` 定时执行请求；`/errand schedules` 查看定时任务'],
  usage:
    '请写明时间和内容，例如 /errand schedule 每个工作日早上9点显示我的逾期待办。加上“发到 #频道”可以发到频道。已有的可以用 “/errand schedule pause 2”、“resume 2”、“remove 2” 和 “runs 2” 管理。',

  added: '已创建定时任务',
  already: '这个定时任务已经有了',
  changed: { pause: '已暂停', resume: '已恢复', remove: '已删除' },
  needsModel: '没有规则能处理这个请求，每次运行都需要模型。',
  addsTodo: '每次运行都会把它添加为一条新待办。',
  privateStaysPrivate: '私密的回答（例如你自己的待办）会改发到私信。',

  pause: '暂停',
  runs: '运行记录',
  todoInstead: '改为待办',

  none: '你还没有定时任务。试试 /errand schedule 每个工作日早上9点显示我的逾期待办。',
  count: (count) => `${count} 个定时任务`,
  once: (when) => `仅一次，${when}`,
  repeatAt: (repeat, clock) => `${repeat} ${clock}`,
  inChannel: (channel) => `发到 ${channel}`,
  inDirect: '发到私信',
  isPaused: '已暂停',
  isOver: '已结束',
  next: (when) => `下次 ${when}`,
  last: (run) => `上次 ${run}`,

  runsOf: (number, title) => `定时任务 #${number} 的运行记录：${title}`,
  noRuns: '还没有运行过。',
  missed: 'Errand 停机，已跳过',
  nothingToReport: '没有需要报告的内容',
  late: '延迟',
  delivery: { delayed: '尚未送达', undelivered: '未能送达' },
  ranAs: (number, title) => `定时任务 #${number}：“${title}”`,
  ranLate: (when) => `延迟运行：原定 ${when}。`,

  tooLong: (limit) => `定时请求最多 ${limit} 个字符，没有创建。`,
  tooMany: (limit) => `你已有 ${limit} 个定时任务，达到上限。请先在 /errand schedules 里删除一个。`,
  nested: '定时任务不能再操作定时任务，没有创建。',
  templateNotReady: '没有创建：请写明你已有的模板，并给出每个参数的值。/errand templates 可以查看。',
  inviteMe: (channel) => `我不在 ${channel} 里，没有创建。请先邀请我，再告诉我一次。`,
  notMember: (channel) => `你不在 ${channel} 里，没有创建。请先加入，再告诉我一次。`,
  leftChannel: (number, channel) => `定时任务 #${number} 没有运行，已暂停：它的所有者和我都必须在 ${channel} 里。`,
  noSuch: '你没有这个定时任务。/errand schedules 可以查看。',
  whichOne: '有多个定时任务符合。请给出 /errand schedules 里的编号。',
  noRunLeft: '这个定时任务已经没有下一次了，请新建一个。',
};
