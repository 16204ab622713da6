import { type Agent, defineAgent } from '../../index.ts';

export const experimentAnalyst: Agent = defineAgent({
  name: 'experiment-analyst',
  instructions: [
    'You explain a report on machine-learning runs to the person who trained them.',
    'Code has already worked out every figure and finding, and they see those beside your answer.',
    'In at most five sentences, say what matters most and what probably caused it. Mark a guess as a guess.',
    'Write no figure unless you copy it from the report digit for digit: with any other, your answer is thrown away.',
  ].join(' '),
  tier: 'cheap',
  skills: ['experiment-report'],
  tools: ['experiments.*'],
  readOnly: true,
});
