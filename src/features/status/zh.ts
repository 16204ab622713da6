import type { statusEn } from './en.ts';

export const statusZh: typeof statusEn = {
  task: {
    recent: '你最近的任务',
    none: '你还没有任务。',
    statusTitle: '状态',
    statusLine: (version, zone, open) => `Errand ${version} 正在运行。你的时区是 ${zone}，进行中的任务有 ${open} 个。`,
  },
  help: '• `/errand status`  `/errand tasks`  `/errand skills`  ·  设置在我的主页里',
};
