import type { memoryEn } from './en.ts';

export const memoryZh: typeof memoryEn = {
  title: { list: '记忆', remember: '记住', forget: '忘掉' },
  help: '• `记住我的基线是 DeepFM`、`忘掉我的基线`、`/errand memory`：我替你长期记住的事',
  forget: '忘掉',
  only: (number) => `仅第 ${number} 条`,

  remembered: (fact) => `已记住：${fact}`,
  keptPrivate: '只有你能看到，也不会用在频道里的回答中。',
  keptShared: '已与本频道共享：这里的任何人都可以查看或忘掉它。',
  nothingSaid: '请说要记住什么，例如“记住我的基线是 DeepFM”。',
  secret: '这看起来是密码、密钥或其他机密，所以我没有记住。请把你的消息也删掉。',
  tooLong: (limit) => `一条记忆最多 ${limit} 个字符。请拆开或缩短。`,
  full: (limit) => `每个人或频道最多保留 ${limit} 条记忆。请先忘掉一些：/errand memory。`,
  needsChannel: '要与频道共享，请在那个频道里说。没有保存任何内容。',

  none: '我还没有记住任何事。可以说“记住我的基线是 DeepFM”。',
  noMatch: (words) => `没有关于“${words}”的记忆。/errand memory 可列出全部。`,
  page: (from, to, total) =>
    to - from + 1 === total ? `记忆  ·  ${total} 条` : `记忆  ·  第 ${from}–${to} 条，共 ${total} 条`,
  private: '仅自己可见',
  shared: (channel, author) => `由 <@${author}> 共享给 <#${channel}>`,
  hint: '/errand memory 关键词 可搜索。“忘掉所有记忆”会清空你自己的记忆。',

  confirm: (count) => (count === 1 ? '要忘掉这条吗？' : `要忘掉这 ${count} 条吗？`),
  closest: (words) => `没有完全符合“${words}”的记忆。最接近的是：`,
  more: (count) => `……还有 ${count} 条`,
  forgotten: (count) => `已忘掉 ${count} 条。`,
  gone: '这条记忆已被忘掉，或属于另一个对话。',
};
