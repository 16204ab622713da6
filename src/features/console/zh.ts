import type { consoleEn } from './en.ts';

export const consoleZh: typeof consoleEn = {
  title: '控制台',
  help: '• `/errand console` 在浏览器中查看你的任务、草稿和图表',
  usage: '用 /errand console 获取链接，或用 /errand console signout 退出所有浏览器。',
  link: '你的控制台链接',
  open: '打开控制台',
  terms: (minutes) => `链接 ${minutes} 分钟内有效，只能使用一次，并以你的身份登录。请勿转发。`,
  sentDirect: '控制台链接已通过私信发给你。',
  notForGuests: '控制台仅供本工作区的成员使用。如有需要，请联系管理员。',
  signedOut: '已在所有浏览器中退出控制台，未使用的链接也已失效。',
  feedback: {
    title: '反馈',
    helpful: '有帮助',
    unhelpful: '没帮助',
    thanks: '已记为有帮助，谢谢。',
    sorry: '已记为没帮助，谢谢。',
    gone: '这条回答已不在记录中，因此没有记下反馈。',
  },
  door: {
    title: 'Errand 控制台',
    signedOut: '你尚未登录。请在 Slack 中用 /errand console 获取链接。',
    spent: '此链接已被使用或已过期。请在 Slack 中用 /errand console 获取新链接。',
    barred: '你的角色不能使用控制台。请联系管理员。',
    ready: '此链接可登录一次。',
    alreadyIn: '已经登录？打开控制台',
  },
};
