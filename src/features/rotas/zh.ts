import type { rotasEn } from './en.ts';

export const rotasZh: typeof rotasEn = {
  title: '轮值',
  help: '• `/errand rota 名称 @甲 @乙 weekly` 设置轮值  ·  `谁在值班？`',
  usage:
    '请输入 /errand rota 名称 @甲 @乙 weekly [from 周一 9点]，人名要从 Slack 的列表里选。名称之后也可以写：override @丙 [from 时间] [until 时间]、override clear、tell 内容，或 delete。',
  badTime: '无法读懂这个时间，所以没有改动。请写成“from 周一 9点”或“until 周五 17:00”。',
  none: '还没有轮值。',
  noSuch: (name, names) => `没有名为“${name}”的轮值。${names.length > 0 ? `现有：${names.join('、')}。` : ''}`,
  whichRota: (names) => `是哪个轮值？请说“remind 名称 to …”，名称可以是：${names.join('、')}。`,
  remindWhen: (name) =>
    `请说明内容和时间，例如“提醒值班的人每周一 9 点检查备份”。要现在就通知：/errand rota ${name} tell 内容。`,
  onCall: (person, name) => `${name} 由 ${person} 值班。`,
  next: (time, person) => `${time} 起轮到 ${person}。`,
  at: (time) => `按目前的安排，${time}：`,
  order: (people, days) => `顺序：${people.join('、')}。每人 ${days} 天。`,
  covers: (person, from, until) => `${person} 从 ${from} 代班至 ${until}。`,
  standsIn: (person, time) => `第一轮从 ${time} 开始，在此之前由 ${person} 代班。`,
  handOver: (person) => `${person} 已交班。`,
  deleted: (name) => `已删除轮值 ${name}。`,
  reminder: (name, from, text) => `⏰ ${from} 提醒 ${name} 的值班人：${text}`,
  told: (person, name, text) => `已通知 ${name} 的值班人 ${person}：${text}`,
  notYours: (name) => `只有轮值 ${name} 的成员、创建者和管理员可以修改它。`,
  approvesSoAdmins: (name) => `轮值 ${name} 有审批权，所以只有管理员或其成员可以设置和修改。`,
  notForServices: '服务账号不能修改轮值。',
  stranger: (person) => `${person} 无法使用 Errand，因此不能加入轮值。没有改动。`,
  tooMany: '超过了上限：100 个轮值、每个轮值 100 人或 50 次代班。没有改动。',
  ownerIsGone: '请用 /errand rota 重新设置该轮值，之后会继续通知交班。',
};
