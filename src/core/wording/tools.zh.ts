import type { toolsEn } from './tools.en.ts';

export const toolsZh: typeof toolsEn = {
  listTitle: '工具',
  callTitle: '调用工具',
  callStep: '调用工具',
  state: {
    ready: '正常',
    connecting: '正在连接',
    down: '不可用，正在重启',
    paused: '不可用，多次失败后已暂停',
    disabled: '已停用',
  },
  risk: { read: '只读', write: '写入', destructive: '破坏性' },
  waived: '写入，免审批',
  guardedRead: '只读，需审批',
  count: (tools) => `${tools} 个工具`,
  hint: '/errand tools SERVER 查看某个服务器的工具，“/errand tool SERVER.TOOL {json}” 调用工具。',
  listAttached: '完整列表将作为附件发送。',

  usage: '请指定工具，例如 “/errand tool todos.list {"limit": 5}”。/errand tools 可列出所有工具。',
  unknownServer: (name, known) => `没有名为“${name}”的服务器。现有的服务器：${known}。`,
  noneAllowed: (server) => `你不能在这里使用 ${server} 的任何工具。管理员可以修改这项设置。`,
  unknownTool: (server, tool) => `服务器 ${server} 没有工具“${tool}”。/errand tools ${server} 可列出它的工具。`,
  disabled: (server) => `服务器 ${server} 已在配置文件中停用。`,
  badJson: (cause) => `参数不是有效的 JSON：${cause}`,
  notAnObject: '参数必须是 JSON 对象，例如 {"name": "value"}。',
  inexactNumber: '参数中有数字过大，无法精确发送。请给它加上引号。',

  outcome: {
    done: (tool) => `已运行 ${tool}`,
    assumed: (tool) => `${tool} 没有回应。你确认它已执行，因此没有结果可显示。`,
    skipped: (tool) => `已跳过 ${tool}。它没有回应，无法确定是否已执行。`,
  },
  command: {
    exited: (tool, code) => `${tool} 失败，退出码为 ${code}。`,
    killed: (tool, signal) => `${tool} 被信号 ${signal} 终止。`,
    timedOut: (tool, seconds) => `${tool} 运行超过 ${seconds} 秒的时限，已被终止。`,
  },
  failedMidway: '以下操作失败，但可能已经做了部分更改：',
  notRepeated: (tool) => `${tool} 没有回应，可能已经执行。只有它的服务器声称它是只读的，所以我没有再次调用。`,
  onlyUnvouchedReads: (tools) => `我调用了 ${tools}。只有其服务器声称它是只读的，所以无法排除它做过更改。`,
  stepFailed: (tools) => `${tools} 失败，因此这一步未能完成。模型的说明如下：`,
  rulesHold: (tool, rules) =>
    `${tool} 已被暂停：配置中有规则没有对应任何工具，而它可能正是用来限制这个工具的：${rules}。管理员改正后请点击重试。`,
  rulesAlert: (server, rules) =>
    `服务器 ${server} 的写操作已被暂停，因为以下规则没有对应它的任何工具：\n${rules}\n请在配置文件中改正或删除。/errand tools ${server} 可列出它的工具。`,
  arguments: '参数',
  result: '结果',
  noOutput: '没有返回内容。',
  error: '错误',
  attached: '以上只是一部分，完整内容将作为附件发送。',
  mediaAttached: (attached, all) =>
    attached < all ? `共 ${all} 个文件，将附上 ${attached} 个。` : `将附上 ${all} 个文件。`,

  detailsTitle: '详情',
  notYourCall: '只有该任务的发起人或审批人可以查看详情。',
  callStatus: { running: '尚无结果', done: '已完成', failed: '失败', unknown: '结果未知' },
  byAgent: (agent) => `由智能体 ${agent} 发起`,

  aliasHelp: '工具快捷指令，可直接发消息，或写在 `/errand` 之后：',
  fillStep: '读取参数',
  fillIn: '填写',
  run: '运行',
  close: '关闭',
  aliasMissing: (pattern, names) => `“${pattern}” 还需要：${names.join('、')}。`,
  aliasWrong: (pattern, problem) => `“${pattern}” 的参数有误。${problem}`,
  aliasGone: (pattern) => `配置文件中已没有 “${pattern}”。`,
};
