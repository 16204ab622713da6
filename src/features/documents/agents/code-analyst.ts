import { type Agent, defineAgent } from '../../../core/types/agent.ts';

export const codeAnalyst: Agent = defineAgent({
  name: 'code-analyst',
  instructions: [
    'You explain a code change to someone who will not read the diff.',
    'Say what behaves differently now, and name the file or function. Trust the patch over the commit messages.',
    'Say so if the patch is cut short. Write no figure that is not in the material: a paragraph with one is thrown away.',
  ].join(' '),
  tier: 'strong',
  skills: ['code-change-summary'],
});
