import type { webhooksEn } from './en.ts';

export const webhooksZh: typeof webhooksEn = {
  title: '告警',
  help: '• `/errand alerts` 列出正在触发的告警。',
  alert: '告警',
  firing: (title) => `🔴 触发：${title}`,
  resolved: (title) => `✅ 已恢复：${title}`,
  startedBy: (hook, title) => `由 webhook ${hook} 发起：${title}`,
  tagged: (by, tag) => `${by} 推送了标签 ${tag}`,
  source: '来源',
  more: (count) => `另有 ${count} 条。`,
  by: (person) => `操作人 ${person}`,
  pushed: (person, commits, ref) => `${person} 向 ${ref} 推送了 ${commits} 个提交`,
  deletedRef: (person, ref) => `${person} 删除了 ${ref}`,
  storm: (all, hook, firing, resolved) =>
    `来自 ${hook} 的另外 ${all} 条${firing + resolved > 0 ? `：${firing} 条触发中，${resolved} 条已恢复` : ''}`,
  folded: '消息来得太快，已合并显示。全部都已保存，按钮也在。',
  runsHeld: (count) => `同时来的太多，有 ${count} 个运行没有启动。`,
  show: '查看',
  nothingFiring: '你的频道里没有正在触发的告警。',
};
