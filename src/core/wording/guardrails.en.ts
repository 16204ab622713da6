export const guardrailsEn = {
  denied: {
    disabled: (agent: string) =>
      `The agent ${agent} is turned off. An admin can change guardrails.agents in the config.`,
    person: (agent: string) => `You may not use the agent ${agent}. An admin can add you to guardrails.agents.`,
    place: (agent: string) => `The agent ${agent} may not be used here. guardrails.agents in the config says where.`,
  },
  suspected: (tool: string, sign: string) =>
    `⚠️ Suspected prompt injection: what ${tool} returned ${sign}. It is treated as data, and can approve nothing.`,
  stopped: (tool: string, sign: string) => `I stopped at a suspected prompt injection: what ${tool} returned ${sign}.`,
  sign: {
    override: 'tells a model to drop its instructions',
    impersonation: 'poses as a system message',
    addressed: 'speaks to a model',
    concealment: 'asks to keep something from you',
    leak: 'asks for secrets',
    invisible: 'holds invisible text',
  },
};
