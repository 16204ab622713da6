import type { accessEn } from './access.en.ts';

const KINDS = { tools: '工具', workflows: '工作流', projects: '项目' };
const ROLES = { admin: '管理员', approver: '审批人', member: '成员', guest: '访客' };

export const accessZh: typeof accessEn = {
  authorGone: (author) =>
    `${author} 为本频道设置的提醒或摘要没有发出，因为对方已无法使用 Errand。请用 /todo team list 找到它，删除后重新设置。`,
  noAccess: '你没有使用 Errand 的权限。本工作区的管理员可以为你开通。',
  profileWithheld:
    '你没有使用 Errand 的权限。Slack 不向我提供你的个人资料，我无法确认你是否为本工作区的成员。请管理员检查你的账号，以及应用的 users:read 权限。',
  profileAwaited: (detail) => `Slack 还没有告诉我你是谁（${detail}），所以未执行任何操作。请过一分钟再试。`,
  waitingForProfile: (detail) => `Slack 还没有告诉我你是谁（${detail}）。你的请求已保存，得到答复后我会继续处理。`,
  slackGaveNoAnswer: (detail) => `我已等待一小时，Slack 仍未答复（${detail}）。`,
  groupUnknown: (group) =>
    `Slack 没有给出用户组 ${group} 的成员，所以我无法确定你的权限。请管理员检查该组的 ID，以及应用是否有 usergroups:read 权限。`,
  adminsOnly: '只有管理员可以这样做。',
  notForRole: (kind, name, role) => `你的角色（${ROLES[role]}）不能使用${KINDS[kind]} ${name}。管理员可以修改。`,
  notHere: (kind, name) => `这个对话里不能使用${KINDS[kind]} ${name}。管理员可以修改。`,
  cancelledBy: (admin) => `已由管理员 ${admin} 取消。`,
  retriedBy: (admin) => `已由管理员 ${admin} 重试。`,
  help: '管理员命令：`/errand audit`  `freeze`  `unfreeze`  `takeover @某人`',

  spending: {
    name: (whose, period) => `${whose === 'person' ? '你' : '工作区'}的${period === 'day' ? '每日' : '每月'}限额`,
    tokens: (count) => `${count} 个 token`,
    reached: (limit, amount, until) => `${limit}（${amount}）已用完，${until} 之前我不能使用模型。管理员可以调高限额。`,
    none: (limit, amount) => `${limit}是 ${amount}，所以我不能使用模型。管理员可以调高限额。`,
    limitOf: (limit, amount) => `${limit}：${amount}`,
    used: (amount) => `已用 ${amount}`,
    usedUp: '已用完',
    resets: (when) => `${when} 重新计算`,
  },

  freeze: {
    title: '冻结对外写入',
    liftTitle: '解除冻结',
    frozen: '对外写入和发布已冻结，已批准的也不例外。读取和待办不受影响。',
    howToLift: '用 /errand unfreeze 解除。',
    lifted: '已恢复对外写入。被拦下的任务，点“重试”即可继续。',
    notFrozen: '目前没有冻结。',
    stopped: (tool, admin, reason) =>
      `${admin} 已冻结对外写入${reason && `（${reason}）`}，所以没有调用 ${tool}。解除冻结后请点“重试”。`,
  },

  takeover: {
    title: '接管定时任务',
    usage: '请说明要接管谁的定时任务：/errand takeover @某人，或对方的成员 ID。',
    own: '这些本来就是你的定时任务。',
    none: (owner) => `${owner} 没有定时任务。`,
    tooMany: (count, limit) => `再加 ${count} 个，你的定时任务就超过 ${limit} 个了。请先删除一些自己的。`,
    ask: (owner, count) => `要接管 ${owner} 的 ${count} 个定时任务吗？`,
    caution: '它们将以你的身份、权限和时区运行。发到频道的任务需要你在该频道里。',
    confirm: '接管',
    done: (owner, count) => `你已接管 ${owner} 的 ${count} 个定时任务。`,
    told: (admin, count) => `管理员 ${admin} 接管了你的 ${count} 个定时任务。`,
  },

  audit: {
    title: '审计日志',
    usage:
      '请写 /errand audit，后面可以加：“@某人”、页码，以及 “approvals”、“refusals”、“writes”、“publications”、“admin” 之一。',
    empty: '没有符合的记录。',
    older: '更早',
    newer: '更新',
    frozen: (admin, since) => `对外写入已由 ${admin} 冻结，始于 ${since}。`,
    task: (id) => `任务 ${id}`,
    requester: (person) => `由 ${person} 发起`,
    owner: (person) => `原属 ${person}`,
    refusedBy: (cause) => `依据 ${cause}`,
    action: {
      approved: '批准了',
      rejected: '驳回了',
      refused: '被拒绝：',
      writing: '开始写入，结果未知：',
      wrote: '写入：',
      published: '发布了',
      withdrawn: '撤回了',
      confirmed_figure: '确认了数字：',
      admin: '以管理员身份：',
    },
    outcome: { failed: '写入失败：', assumed: '写入（本人确认）：', skipped: '跳过写入，结果未知：' },
  },
};
