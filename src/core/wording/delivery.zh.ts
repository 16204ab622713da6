import { type Obstacle, obstacleInDirect, obstacleOf } from '../outbox/slack-errors.ts';
import { CALLED_OFF, NOT_STARTED } from '../types/delivery.ts';
import type { deliveryEn } from './delivery.en.ts';

const REMEDIES: Record<Obstacle, string> = {
  archived: '该频道已归档。请先取消归档，再重试。',
  absent: '我不在该频道中，或该频道已不存在。请先邀请我加入，再重试。',
  restricted: '那里限制发言。请让管理员允许我在那里发言，或换一个地方。',
  gone: '那条消息或话题已不存在。请另发一条消息重新提出。',
  person: '该账号已停用，或无权使用 Errand。请联系管理员。',
  locked: '工作区不允许我修改那条消息。请让管理员放开限制，或删除那条消息。',
  file: '工作区不允许上传此文件，或存储空间已满。请让管理员处理后再重试。',
  content: 'Slack 无法显示这些内容。请缩短或简化后再重试。',
};

export const deliveryZh: typeof deliveryEn = {
  cause(error, isDirect = false) {
    if (error === NOT_STARTED) return '对方无权使用 Errand 的这项功能，或任务在对方那里失败了。请联系管理员。';
    if (error === CALLED_OFF) return '已取消。';
    const obstacle = isDirect ? obstacleInDirect(error) : obstacleOf(error);
    return obstacle ? `Slack 拒绝了（${error}）。${REMEDIES[obstacle]}` : `原因：${error}。`;
  },
  directRefused: '我无法在私信中回复你。',
  file: (name) => `文件 ${name} `,
  messageTo: (person) => `发给 ${person} 的消息`,
  theMessage: '消息',
  refused: (what) => `${what}未能送达。`,
  delayed: (what, error) => `${what}尚未送达（${error}），我会继续尝试。`,
  notYet: '尚未送达：Slack 暂时没有接收。我会继续尝试，送达后告诉你。',
  mayBeOut: '它仍可能已经送达 Slack。若是如此，我正在撤销，但文件无法撤回。',
  moved: (channel, error) =>
    `Slack 拒绝将这条消息发到${channel ? ` ${channel}` : '原话题'}（${error}），所以发在这里，其他人没有看到。`,
  uninvited: '我不在这个对话里，所以只有你能看到这条消息。想让大家都看到，请先邀请我。',
  leftOver: (channel, error) =>
    `你的文档的旧版本或部分内容仍在 ${channel} 中：Slack 不允许我撤下（${error}）。请让管理员删除。`,
  stillRemoving: (channel) => `旧版本或部分内容仍在 ${channel} 中，我会继续尝试撤下。`,
  notRestored: (channel, error) => `你在 ${channel} 中的文档可能显示为已撤回：Slack 不允许我恢复（${error}）。`,
  fileForProgram: (name) => `已导出为 ${name}。`,
  notPublished: (channel) => `文档未能发到 ${channel}。`,
  partlyPosted: '开头部分已经发出，我正在删除；如果 Slack 也拒绝删除，我会告诉你。',
  notWithdrawn: (url) => `文档的全部或部分内容仍在频道中（${url}）。`,
  notOnRecord: '我已没有这些消息的记录，请让管理员删除。',

  directOf: (person) => `${person} 的私信`,
  homeOf: (person) => `${person} 的应用主页`,
  undelivered: (days) => `最近 ${days} 天内被 Slack 拒绝、未能送达的消息：`,
  waiting: '正在等待 Slack、仍在重试的消息：',
  trouble: (count, place, error) => `• 发往 ${place}，${count} 条：${error}`,
  morePlaces: (count) => `……另有 ${count} 项。`,
  forAdmins: '有些消息未能送达 Slack。它们都已保留，可用 /errand status 查看最新情况。',
};
