import { type Agent, defineAgent } from '../../../core/types/agent.ts';

export const researcher: Agent = defineAgent({
  name: 'researcher',
  description: 'Looks things up with the tools that read, and changes nothing.',
  instructions:
    'You look things up. Read the sources before you answer, name the file or page behind each finding, and say what you looked for and did not find.',
  tools: ['*'],
  readOnly: true,
  handoffs: ['writer'],
});
