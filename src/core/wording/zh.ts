import { accessZh } from './access.zh.ts';
import { agentsZh } from './agents.zh.ts';
import type { en } from './en.ts';
import { followUpsZh } from './follow-ups.zh.ts';
import { guardrailsZh } from './guardrails.zh.ts';
import { operationsZh } from './operations.zh.ts';
import { skillsZh } from './skills.zh.ts';
import { toolsZh } from './tools.zh.ts';

const WEEKDAYS = ['周一', '周二', '周三', '周四', '周五', '周六', '周日'];

export const zh: typeof en = {
  date: {
    weekdays: WEEKDAYS,
    day: ({ weekday, month, day, year }) => `${year ? `${year}年` : ''}${month}月${day}日 ${WEEKDAYS[weekday - 1]}`,
  },

  agents: agentsZh,
  followUps: followUpsZh,
  guardrails: guardrailsZh,
  access: accessZh,
  operations: operationsZh,
  skills: skillsZh,
  tools: toolsZh,

  button: {
    accept: '接受',
    decline: '婉拒',
    approve: '批准',
    reject: '拒绝',
    delete: '删除',
    cancel: '取消',
    edit: '编辑',
    retry: '重试',
    itHappened: '已经执行',
    skip: '跳过',
    undo: '撤销',
    stop: '停止',
    resume: '恢复',
    back: '返回',
    takeOver: '接手',
    previous: '上一页',
    next: '下一页',
    save: '保存',
    send: '发送',
    answer: '回答',
    details: '详情',
  },

  task: {
    untitled: '你的请求',
    working: '处理中…',
    waitingForApprover: '等待审批人处理。',
    waitingForAnswer: '等待你的回复。',
    whereAsked: '问题在这个消息列里；如果涉及个人内容，则在私信里。',
    waitingUntil: (when) => `等待至 ${when}。`,
    triesAgain: (tried, attempts, when) =>
      `第 ${tried} 次尝试失败（共 ${attempts} 次），${when ? `将于 ${when} ` : '稍后'}重试。`,
    waitingForLock: (key) => `正在等待另一个调用释放 ${key}。`,
    seeDirect: '已在私信中回复你。',
    goesOnDirect: '这需要你的个人数据，我会在私信里回答。',
    askedDirect: '有个问题需要你确认，请到“消息”页查看。',
    finished: (title) => `${title}：已完成。`,
    failed: (title) => `${title}：失败。`,
    cancelled: (title) => `${title}：已取消。`,
    expired: (title) => `${title}：无人回复，已过期。如仍需要，请重新发起。`,
    cutShort: '回答已中断。',
    nothingChanged: '没有做任何更改。',
    alreadyDone: '已经完成的操作：',
    notDone: '未完成：',
    maybeDone: '已发起、可能已生效的操作：',
    timedOut: (seconds) => `这一步没有在 ${seconds} 秒内完成。`,
    endless: (steps) => `任务运行了 ${steps} 步，已被停止。`,
    tooManyRecoveries: (times) => `这一步被中断了 ${times} 次，已停止尝试。`,
    upgraded: (title) => `${title}：失败，进行期间的一次升级改变了它的步骤。请重新发起。`,
    noSuchWorkflow: (name) => `工作流“${name}”已不存在，无法继续。`,
    badInput: (problem) => `无法开始：${problem}`,
    hookFailed: (hook, cause) => `检查“${hook}”无法运行，已停止：${cause}`,
    adminAlert: (hook, cause, task) => `系统钩子“${hook}”出错，它所保护的操作已停止。原因：${cause}（任务 ${task}）`,
    status: {
      queued: '排队中',
      running: '运行中',
      waiting: '等待中',
      done: '已完成',
      declined: '未执行',
      failed: '失败',
      cancelled: '已取消',
      expired: '已过期',
    },
  },

  ask: {
    runTool: (tool) => `要用以下参数运行 ${tool} 吗？`,
    stale: (write) => `这个任务已中断一个多小时。还要继续执行“${write}”吗？`,
    unknownOutcome: (write) => `无法确定“${write}”是否已经执行。请核实后告诉我。`,
    leftOut: (names) => `已去掉：${names.join('；')}`,
    answered: (choice) => (choice === '回答' ? '已回复' : `已回复：${choice}`),
    expired: '无人回复，已过期。',
    withdrawn: '此项已失效。',
    fromTool: (tool, message) => `${tool} 询问：${message}`,
    forApprover: (requester, title) => `${requester} 需要你的批准：${title}`,
    sentTo: (people) => `等待 ${people.join('、')} 审批。`,
    more: (count) => `另外 ${count} 人`,
    anyoneHere: '本频道的任何成员',
    approvedSoFar: (people, count) => `${people.join('、')} 已批准（${people.length}/${count}）。`,
    nobodyLeft: '还需要更多批准，但目前没有其他人可以批准。',
    stillNeeds: (count, people) => `还需 ${count} 人批准，可批准的人：${people.join('、')}。`,
    reason: '原因',
    reasonHint: '会告知申请人，并记入审计日志。',
    rejectedBy: (person, reason) => `已被 ${person} 驳回${reason ? `：${reason}` : '。'}`,
    tooFewApprovers: (what, needed, found, groups) =>
      `${what} 需要 ${needed} 人批准，但只找到 ${found} 人可问。${groups.length > 0 ? `请检查 ${groups.join('、')} 的成员（申请人除外）。${groups.some((name) => name.startsWith('S')) ? '用户组需要应用具备 usergroups:read 权限。' : ''}` : '管理员可以在配置中指定审批人。'}`,
    nudge: (requester, title) => `${requester} 仍在等你决定：${title}`,
    noSecondPerson: (tool) => `${tool} 需要另一个人批准，但没有其他可以审批的人。管理员可以在配置中指定审批人。`,
  },

  typed: {
    yes: ['是', '是的', '好', '好的', '要', '可以', '添加'],
    no: ['不', '不要', '不用', '不用了', '取消', '算了'],
    one: ['这次', '这一次', '仅这次', '仅这一次', '就这次', '就这一次', '只改这次', '本次'],
    all: ['全部', '所有', '都改', '都删', '每次'],
  },

  locks: {
    heldByPerson: (key, person, until, reason) =>
      `${key} 已被 ${person} 锁定${until ? `至 ${until}` : ''}${reason ? `：${reason.replace(/[.。]$/, '')}` : ''}。`,
    heldByTask: (key, person, title) => `${key} 正由 ${person} 的${title ? `“${title}”` : '任务'}占用。`,
    waiting: (held) => `正在等待锁。${held}`,
    retryLater: '解锁后请点“重试”。',
  },
  click: {
    gone: '这个按钮已失效，没有做任何更改。',
    not_yours: '只有发起人才能使用这个按钮，没有做任何更改。',
    not_approver: '只有审批人可以决定；需要第二人批准时，申请人不算。没有任何改动。',
    already: '这件事已经处理过了。',
    expired: '这个请求已过期，没有做任何更改。如仍需要，请重新发起。',
    approved: '你已经批准过了，还需要其他人批准。',
    running: '任务正在运行。等它暂停或失败时才能接手。',
    notSaved: '没有保存任何内容：连不上数据库或 Slack，请稍后再试。',
    notConfirmed: '无法确定是否已保存。如果之后没有回复，请再试一次。',
  },

  reply: {
    title: '回复',
    thanks: '不客气。',
    unknown: '我没有理解这句话，没有做任何更改。可以说“提醒我……”，或查看 /errand help。',
    unknownName: (name) => `我不知道 ${name} 是谁或哪个频道。输入时请从 Slack 的列表里选择。`,
    unknownCommand: (name) => `没有“${name}”这个命令。/errand help 列出了我能做的事。`,
    tooLong: (limit) => `消息超过了 ${limit} 个字符的上限，没有处理。请缩短后再发。`,
    tooMany: (limit) => `超过了每分钟 ${limit} 次请求的上限，这一条没有处理。请过一分钟再发。`,
    stillWaiting: '还在等你的回复，请点上面的按钮。',
    editWhileWaiting: '这条消息还没有处理完，所以没有采用这次修改。请在处理完之后重新编辑，或发一条新消息。',
    editTooLate: {
      unchanged: '这条消息我已经处理过了，所以这次编辑没有带来任何更改。',
      pressFirst: (button) => `如需更正，请先点“${button}”，再把新的内容作为新消息发给我。`,
      undoFirst: '如需更正，请先点我回复里的“撤销”，再把新的内容作为新消息发给我。',
      sendAnew: '已经做的事仍然有效。如需按新的内容执行，请发一条新消息。',
    },
    help: '像对同事一样直接告诉我就行，中英文都可以：',
    helpByTopic: '你可以让我做这些事。',
    helpStart: '返回',
    helpTopics: {
      todos: '待办',
      routines: '定时与记忆',
      team: '团队',
      tools: '工具',
      documents: '报告',
      extensions: '扩展',
      account: '账户',
      admin: '管理',
    },
  },

  step: {
    understand: '理解',
    check: '检查',
    find: '查找',
    update: '更新',
    delete: '删除',
    read: '读取',
    send: '发送',
    ask: '询问',
  },
};
