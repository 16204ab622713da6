import type { toolsEn } from './tools.en.ts';

export const toolsZh: typeof toolsEn = {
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
  rulesHold: (tool, rules) =>
    `${tool} 已被暂停：配置中有规则没有对应任何工具，而它可能正是用来限制这个工具的：${rules}。管理员改正后请点击重试。`,
  rulesAlert: (server, rules) =>
    `服务器 ${server} 的写操作已被暂停，因为以下规则没有对应它的任何工具：\n${rules}\n请在配置文件中改正或删除。/errand tools ${server} 可列出它的工具。`,
  signIn: {
    button: '登录',
    ask: (server) => `${server} 需要你用自己的账号登录。点击“登录”，我会私信给你一个链接。登录后任务会继续。`,
    link: (server) => `登录 ${server}`,
    terms: (minutes) =>
      `链接只能使用一次，${minutes} 分钟内有效。请勿转发：在那里登录的账号，就是我替你操作时使用的账号。`,
    done: '已登录',
    otherKey: (server) => `我的加密密钥已更换，无法读取你之前在 ${server} 的登录。管理员可以换回原来的密钥。`,
    completed: (server) =>
      `你的 ${server} 登录链接已被使用，此后我会用该账号替你操作。如果不是你本人：/errand tools ${server} signout`,
    needed: (server) => `你尚未登录 ${server}。登录方法：/errand tools ${server} signin`,
    confirm: (server, name) =>
      `每当 ${name} 在 Slack 中提出请求，Errand 都会使用你的 ${server} 账号。如果这不是你本人，请关闭此页面。`,
    proceed: '继续',
    finished: (server) => `你已登录 ${server}，可以返回 Slack 了。`,
    spent: '此链接已被使用、已过期，或是在另一个浏览器中打开的。请在 Slack 中再次点击“登录”。',
    failed: (cause) => `登录失败：${cause}。请在 Slack 中再次点击“登录”。`,
  },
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

  gaps: {
    empty: (tool) => `${tool} 有一次返回了空结果。`,
    incomplete: (tool, why) => `${tool} 有一次返回的结果不完整：${why}`,
    pages: (pages) => `共 ${pages} 页，每次调用只读一页。`,
    more: '后面还有下一页。',
    truncated: '部分内容被省略。',
    skipped: (count) => `有 ${count} 项无法读取。`,
  },
};
