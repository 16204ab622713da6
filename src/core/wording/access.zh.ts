import type { accessEn } from './access.en.ts';

const KINDS = { tools: '工具', workflows: '工作流', projects: '项目' };
const ROLES = { admin: '管理员', approver: '审批人', member: '成员', guest: '访客' };

export const accessZh: typeof accessEn = {
  authorGone: (author) => `${author} 为本频道设置的提醒或摘要没有发出，因为对方已无法使用 Errand。`,
  noAccess: '你没有使用 Errand 的权限。本工作区的管理员可以为你开通。',
  profileWithheld:
    '你没有使用 Errand 的权限。Slack 不向我提供你的个人资料，我无法确认你是否为本工作区的成员。请管理员检查你的账号，以及应用的 users:read 权限。',
  profileAwaited: (detail) => `Slack 还没有告诉我你是谁（${detail}），所以未执行任何操作。请过一分钟再试。`,
  waitingForProfile: (detail) => `Slack 还没有告诉我你是谁（${detail}）。你的请求已保存，得到答复后我会继续处理。`,
  slackGaveNoAnswer: (detail) => `我已等待一小时，Slack 仍未答复（${detail}）。`,
  groupUnknown: (group) =>
    `Slack 没有给出用户组 ${group} 的成员，所以我无法确定你的权限。请过一分钟再试。如果仍然如此，请管理员检查该组的 ID，以及应用是否有 usergroups:read 权限。`,
  adminsOnly: '只有管理员可以这样做。',
  notForRole: (kind, name, role) => `你的角色（${ROLES[role]}）不能使用${KINDS[kind]} ${name}。管理员可以修改。`,
  notHere: (kind, name) => `这个对话里不能使用${KINDS[kind]} ${name}。管理员可以修改。`,
  cancelledBy: (person, isAdmin) => `已由${isAdmin ? '管理员' : ''} ${person} 取消。`,
  retriedBy: (person, isAdmin) => `已由${isAdmin ? '管理员' : ''} ${person} 重试。`,
  pressedBy: (label, person) => `${person} 点了“${label}”。`,
  takenOverBy: (person, former) => `${person} 已从 ${former} 手中接手。`,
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

  lacksScope: (scope) =>
    `该令牌没有“${scope}”权限。请在 Slack 中亲自操作，或创建带此权限的令牌：用 /errand token，或 "errand token create MEMBER --scopes ${scope}" 并加上其他所需权限。`,
};
