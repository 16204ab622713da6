import type { agentsEn } from './agents.en.ts';

const LIMITS = { turns: '轮模型调用', tokens: '个 token', dollars: '美元', minutes: '分钟' };
const FAILURES = {
  rate_limited: '超出了频率限制',
  unavailable: '暂时不可用',
  rejected: '拒绝了请求，请检查名称、密钥和地址',
  unreadable: '返回的内容无法读取',
  timed_out: '没有按时响应',
};
const HOW_TO_SET =
  '运行 Errand 的人可以把 ERRAND_MODEL 设为 anthropic/NAME 或 openai/NAME，并提供服务商的密钥；本地服务请用 ERRAND_MODEL_URL。';

export const agentsZh: typeof agentsEn = {
  title: '你的请求',
  help: {
    ask: '• 其他事情直接说就行：我会先做计划，使用现有的工具，写入之前先问你。',
    cost: '• `/errand cost` 查看你的模型用量。',
  },
  noModel: `没有模型时，我可以管理待办和提醒、发送摘要、生成报告，以及按名称运行工具（/errand tools）。开放式请求需要模型，但目前没有配置。${HOW_TO_SET}`,
  needsModel: `这需要模型，但目前没有配置。${HOW_TO_SET}`,
  modelDown: '待办、提醒和命令不需要模型，仍然可用。这条请求请稍后再发。',
  modelFailed: (model, kind, cause) => `模型 ${model} ${FAILURES[kind]}（${cause}）。`,
  overLimit: (limit, value) =>
    `已达到单个任务 ${value} ${LIMITS[limit]}的上限，所以停下了。请把请求拆小，或调高 models.limits.${limit}。`,
  lost: (turns) => `模型连续 ${turns} 次给出无法使用的回答，所以停下了。`,
  circling: '模型反复进行同一个调用，每次结果都相同，所以停下了，没有得出答案。',
  noSuchAgent: (name) => `没有“${name}”这个智能体。`,
  cannotUse: (tool, agent) =>
    `计划用到了 ${tool}，但智能体 ${agent} 在这里不能使用它。/errand tools 列出了现有的工具。`,
  badCall: (tool, problem) => `计划中 ${tool} 的参数不符合要求：${problem}`,
  step: { begin: '制定计划', review: '批准计划', work: '处理请求', answer: '撰写回答' },
  plan: {
    heading: '这是我的计划。它会做出更改，需要你批准。',
    needs: (input) => `输入：${input}`,
    gives: (output) => `产出：${output}`,
    uses: (tools) => `工具：${tools}`,
    by: (agent) => `智能体：${agent}`,
    scope: '批准只涵盖已列出参数的调用。其他需要批准的调用，到时会再问你。',
    editTitle: '修改计划',
    editField: '步骤',
    editHint: '改写步骤，或补充需要改动的地方。我会重新制定计划。',
    editSubmit: '重新计划',
    editFailed: '模型没能按你的修改做出计划，下面仍是原来的计划。',
  },
  question: { hint: '请在这个消息列里回复。', answer: '回答' },
  receipt: {
    changed: '已做的更改：',
    assumed: (write) => `${write}（你确认已经发生）`,
    notDone: '未完成：',
    unfounded: '下面模型的回答提到了更改，但没有任何工具做过更改。',
    cutOff: '回答达到了模型的输出上限，被截断了。',
    failedCalls: (tools) => `以下调用失败，回答可能不完整：${tools}`,
  },
  cost: {
    title: '模型用量',
    yours: '你的模型用量',
    workspace: '整个工作区',
    periods: { today: '今天', month: '本月', all: '累计' },
    columns: ['时段', '模型', '调用', 'Token', '费用'],
    none: '还没有调用过模型：0 个 token，$0.00。',
    failed: (count) => `${count} 次失败`,
    noPrice: '未设价格',
    unpriced: (models) => `未设价格时的调用没有计入费用：${models}。请设置 models.prices。`,
  },
};
