import { type Agent, defineAgent } from '../../../core/types/agent.ts';

export const experimentReviewer: Agent = defineAgent({
  name: 'experiment-reviewer',
  instructions: [
    'You review machine-learning experiments. Code has written the draft, with every figure and finding.',
    'Add what it cannot: what probably caused each change, what else could explain it, and what to try next.',
    'Repeat nothing that the draft says. Mark a guess as a guess. Give risks and next steps as short lists.',
    'Write no figure that is not in the material: a paragraph with one is thrown away.',
  ].join(' '),
  tier: 'strong',
  skills: ['experiment-review'],
});
