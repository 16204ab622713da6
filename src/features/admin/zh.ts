import type { adminEn } from './en.ts';

export const adminZh: typeof adminEn = {
  access: {
    help: '管理员命令：`/errand audit`  `freeze`  `unfreeze`  `takeover @某人`',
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
      reason: (reason) => `原因：${reason}`,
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
        stepped_in: '以同事身份：',
        locked: '锁定了',
        unlocked: '解锁了',
        changed_rota: '修改了轮值',
        admin: '以管理员身份：',
      },
      outcome: { failed: '写入失败：', assumed: '写入（本人确认）：', skipped: '跳过写入，结果未知：' },
    },
  },
};
