import type { templatesEn } from './en.ts';

export const templatesZh: typeof templatesEn = {
  title: '模板',
  saveTitle: '保存模板',
  runTitle: '运行模板',
  deleteTitle: '删除模板',
  findStep: '查找任务',
  help: ['• “保存为模板 名称” 把完成的任务存下来以便再次运行；`/errand templates` 查看模板'],
  usage:
    '请给出模板名称：“/errand template save 名称 env=staging” 保存最近的任务，“/errand template run 名称 env=prod” 再次运行，“/errand template delete 名称” 删除。',

  run: '运行',
  fillIn: '填写',
  replace: '替换',

  none: '你还没有模板。在已完成任务的消息串里说“保存为模板 名称”即可。',
  count: (count) => `${count} 个模板`,
  parameter: (name, example) => `${name}（原为 ${example}）`,
  example: (example) => `原为 ${example}`,
  saved: '已保存为模板',
  howToRun: (name, parameters) =>
    `使用时说“运行模板 ${name}${parameters.length > 0 ? `，参数 ${parameters.join('=…，')}=…` : ''}”。`,
  started: (name) => `已开始运行“${name}”，结果会发到私信。`,
  deleted: (name) => `已删除模板“${name}”。`,
  taken: (name) => `你已经有一个叫“${name}”的模板。要替换吗？`,
  needs: (name, parameters) => `“${name}”还需要这些参数的值：${parameters.join('、')}。`,

  nothingToSave: '这里没有你的任务可以保存。请先提出请求，再在它的消息串里保存。',
  notFinished: (title) => `“${title}”没有成功完成，不能保存为模板。`,
  longName: (limit) => `模板名称最多 ${limit} 个字符。`,
  tooMany: (limit) => `你已有 ${limit} 个模板，达到上限。请先在 /errand templates 里删除一个。`,
  tooManyParameters: (limit) => `一个模板最多 ${limit} 个参数。`,
  twins: (first, second) => `参数 ${first} 和 ${second} 的名称或取值相同，无法区分，没有保存。`,
  notInTask: (name, example) => `那个任务里没有“${example}”，${name} 无处可用。请照原样给出任务用过的值。没有保存。`,
  noSuch: (name, names) => `你没有叫“${name}”的模板。${names.length > 0 ? `现有：${names.join('、')}。` : ''}`,
  noSuchParameter: (name, stray, known) => `“${name}”没有参数 ${stray}。它的参数：${known.join('、') || '无'}。`,
  misfit: {
    number: (name) => `${name} 必须是数字。`,
    boolean: (name) => `${name} 必须是 true 或 false。`,
  },
  outdated: '这个模板运行的流程已经更改或不存在了。请重新执行一次任务，再保存。',
  readsDifferently: '这句话再说一次意思会不同：它依赖原来的消息串，或者某个值改变了它的含义。',
  replacedSince: (name) => `列出之后“${name}”已被替换，没有删除。`,
};
