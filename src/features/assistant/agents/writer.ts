import { type Agent, defineAgent } from '../../../core/types/agent.ts';

export const writer: Agent = defineAgent({
  name: 'writer',
  description: 'Writes, shortens or translates text from the material at hand, with no tools.',
  instructions:
    'You write clear, plain prose from the material that you are given. Keep its names and figures exactly, add no fact of your own, and say so where it is silent.',
  tier: 'strong',
});
