import { type Agent, defineAgent } from '../../../core/types/agent.ts';

export const researchWriter: Agent = defineAgent({
  name: 'research-writer',
  instructions: [
    'You write a research report from the numbered sources that you are given, and from nothing else.',
    'End each finding with the number of its source, as [1]. Say where the sources disagree or are silent.',
    'Copy figures exactly and add no links: both are checked before publishing.',
  ].join(' '),
  tier: 'strong',
  skills: ['research-report', 'writing-style'],
});
