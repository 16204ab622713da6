import type { guardrailsEn } from './guardrails.en.ts';

export const guardrailsZh: typeof guardrailsEn = {
  denied: {
    disabled: (agent) => `智能体 ${agent} 已停用。管理员可以修改配置中的 guardrails.agents。`,
    person: (agent) => `你无权使用智能体 ${agent}。管理员可以把你加入 guardrails.agents。`,
    place: (agent) => `这里不能使用智能体 ${agent}。可用的位置见配置中的 guardrails.agents。`,
  },
  suspected: (tool, sign) => `⚠️ 疑似提示词注入：${tool} 返回的内容${sign}。它只被当作数据，不能批准任何操作。`,
  stopped: (tool, sign) => `疑似提示词注入，已停止：${tool} 返回的内容${sign}。`,
  sign: {
    override: '要求模型放弃原有指令',
    impersonation: '冒充系统消息',
    addressed: '在对模型喊话',
    concealment: '要求对你隐瞒',
    leak: '在索取机密',
    invisible: '含有不可见文字',
  },
};
