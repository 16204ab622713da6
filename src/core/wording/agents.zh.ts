import type { agentsEn } from './agents.en.ts';

const LIMITS = { turns: '轮模型调用', tokens: '个 token', dollars: '美元', minutes: '分钟' };
const FAILURES = {
  rate_limited: '超出了频率限制',
  unavailable: '暂时不可用',
  rejected: '拒绝了请求',
  key: '拒绝了请求，因为密钥有误或缺失',
  forbidden: '拒绝了请求，因为这个账号无权使用它',
  not_found: '拒绝了请求，因为服务器上没有这个模型或地址',
  credit: '拒绝了请求，因为账号的额度已用完',
  no_tools: '拒绝了请求，因为它不能调用工具',
  filtered: '拒绝了请求，因为内容不符合服务商的规定',
  too_long: '拒绝了请求，因为对话超出了它的长度上限',
  unreadable: '返回的内容无法读取',
  timed_out: '没有按时响应',
};
const HOW_TO_SET =
  '运行 Errand 的人可以把 ERRAND_MODEL 设为 anthropic/NAME 或 openai/NAME，并提供服务商的密钥；本地服务请用 ERRAND_MODEL_URL。';

export const agentsZh: typeof agentsEn = {
  needsModel: '这需要模型，但目前没有配置。',
  askForModel: '如有需要，请联系管理员。',
  howToSetModel: HOW_TO_SET,
  modelFailed: (model, kind, cause) => `模型 ${model} ${FAILURES[kind]}（${cause}）。`,
  overLimit: (limit, value) =>
    `已达到单个任务 ${value} ${LIMITS[limit]}的上限，所以停下了。请把请求拆小，或调高 models.limits.${limit}。`,
  lost: (turns) => `模型连续 ${turns} 次给出无法使用的回答，所以停下了。`,
  circling: '模型反复进行同一个调用，每次结果都相同，所以停下了，没有得出答案。',
  noSuchAgent: (name) => `没有“${name}”这个智能体。`,
  cannotUse: (tool, agent) =>
    `计划用到了 ${tool}，但智能体 ${agent} 在这里不能使用它。/errand tools 列出了现有的工具。`,
  badCall: (tool, problem) => `计划中 ${tool} 的参数不符合要求：${problem}`,
  step: { review: '批准计划', work: '处理请求', answer: '撰写回答' },
  question: { hint: '请在这个消息列里回复。', answer: '回答' },
  requestTooLong: (tokens, budget) =>
    `这条请求约有 ${tokens} 个 token，而模型最多只能接收 ${budget} 个。请缩短后再试。`,
};
