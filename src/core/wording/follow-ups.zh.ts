import type { followUpsEn } from './follow-ups.en.ts';

export const followUpsZh: typeof followUpsEn = {
  verbs: {
    undo: '撤销',
    revert: '回滚',
    withdraw: '撤回',
    delete: '删除',
    forget: '忘掉它',
    cancel: '取消',
    stop: '停止',
    pause: '暂停',
    resume: '恢复',
    done: '完成',
    snooze: '稍后提醒',
    skip: '跳过',
    publish: '发布',
    run: '运行',
  },
  cannot: (name) => `无法对“${name}”这样做，没有做任何改动。`,
  cannotUndo: (name) => `无法撤销“${name}”，没有做任何改动。`,
  canSay: (words) => `在这里可以说：${words.join('、')}。`,
  which: (count) => `${count === 1 ? '你指的是这个吗？' : '你指的是哪一个？'}目前没有做任何改动。`,
  cancelled: (name) => `已取消：${name}`,
  whichTask: (count) => `${count === 1 ? '要取消这个请求吗？' : '要取消哪个请求？'}目前还没有做任何更改。`,
  notFinished: '尚未结束',
  cancelThis: '取消',
  orInThread: '请点按钮，或在它的消息列里回复。',
};
