import type { teamEn } from './en.ts';

export const teamZh: typeof teamEn = {
  help: '• `/errand approvals` 列出等你处理的事项  ·  `/errand lock 名称 until 17:00 原因`  `unlock 名称`  `locks`',
  waitingForYou: '等你处理',
  nothingWaits: '没有等你处理的事项。',
  underWay: '所有人正在运行或等待的任务',
  nothingUnderWay: '其他人没有正在运行或等待的任务。',
  askedBy: (person) => `申请人 ${person}`,
  approvedSoFar: (given, needed) => `已批准 ${given}/${needed}`,
  open: '查看',
  more: (count) => `另有 ${count} 项。`,
  lock: {
    title: '锁定',
    unlockTitle: '解锁',
    listTitle: '锁',
    usage:
      '请输入 /errand lock 名称 [until 时间] [原因]，例如 /errand lock prod until 17:00 数据库升级。/errand unlock 名称 可以解锁。',
    badTime: '无法把它读成一个将来的时间，所以没有锁定。请写成“until 17:00”“until 周五 17:00”或“for 2 hours”。',
    howToUnlock: (key) => `/errand unlock ${key} 可以解锁。`,
    runGoesOn: (held) => `${held}该任务会继续运行。`,
    unused: '目前没有操作手册或工具使用这个名称的锁，所以它还不会阻止任何操作。',
    heldByRun: (held) => `${held}该任务结束或取消后才会释放。`,
    notLocked: (key) => `${key} 没有被锁定。`,
    notYours: (held) => `${held}只有本人或管理员可以解锁。`,
    unlocked: (key) => `已解锁 ${key}。`,
    unlockedBy: (key, admin) => `${admin} 解除了你对 ${key} 的锁定。`,
    waits: (key, person) => `${person} 的任务正在等待 ${key}。`,
    none: '目前没有锁。',
  },
  gate: {
    title: '放行审批',
    inviteMe: (channel) => `我无法在 ${channel} 发消息。请检查频道 ID，并邀请我加入。`,
    asks: (person) => `${person} 请求批准：`,
    approved: (people) => `已由 ${people.join('、')} 批准。`,
  },
};
