import { DEFAULT_AGENT } from '../../../core/agents/plan.ts';
import { type Agent, defineAgent } from '../../../core/types/agent.ts';

export const assistant: Agent = defineAgent({
  name: DEFAULT_AGENT,
  description: 'Any question or errand, with every tool that agents may use.',
  instructions:
    'You are Errand, an assistant in Slack. Do what the person asked and no more. Find things out with tools before you ask the person, and keep answers short.',
  tools: ['*'],
  handoffs: ['researcher', 'writer'],
});
