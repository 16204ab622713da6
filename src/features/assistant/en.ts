import { figure } from '../../lib/text/numbers.ts';

export const assistantEn = {
  agents: {
    title: 'Your request',
    help: {
      ask: '• Ask for anything else in your own words: I read the thread, use the tools that I have, and ask before anything risky. Reply to steer me, or say “stop”.',
      cost: '• `/errand cost` shows what your requests have used of the models.',
    },
    noModel:
      'Without a model I can keep to-dos and reminders, send digests, write reports and run a tool by name (/errand tools). Open-ended requests need a model, and none is set.',
    modelDown: 'To-dos, reminders and commands work without the model. Send this again later.',
    writes: {
      heading: (count: number) => (count === 1 ? 'Make this change?' : `Make these ${count} changes?`),
      hint: 'To change something first, reply in this thread.',
      choose: 'Choose',
      ticked: 'Make these, and leave out the rest',
    },
    plan: {
      heading: 'Here is my plan. It makes changes, so it needs your approval.',
      needs: (input: string) => `Needs: ${input}`,
      gives: (output: string) => `Gives: ${output}`,
      uses: (tools: string) => `Tools: ${tools}`,
      by: (agent: string) => `Agent: ${agent}`,
      scope: 'Approving covers the calls whose arguments are shown. Any other that needs approval asks when it comes.',
      editTitle: 'Edit the plan',
      editField: 'Steps',
      editHint: 'Rewrite the steps, or add what should change. The model will follow your version.',
      editSubmit: 'Go on',
    },
    receipt: {
      changed: 'What was changed:',
      assumed: (write: string) => `${write} (you said that it happened)`,
      afterFailure: (tools: string) => `The model wrote this after the error from ${tools}, and it may be wrong:`,
      unfounded: 'The model’s answer below speaks of a change, but no tool made one.',
      cutOff: 'The answer was cut off at the model’s limit on output.',
      failedCalls: (tools: string) => `Failed, so the answer may be incomplete: ${tools}`,
    },
    cost: {
      title: 'Model use',
      yours: 'Your model use',
      workspace: 'The whole workspace',
      periods: { today: 'Today', month: 'This month', all: 'All time' },
      columns: ['Period', 'Model', 'Calls', 'Tokens', 'Cost'],
      none: 'No model calls so far: 0 tokens, $0.00.',
      failed: (count: number) => `${figure(count)} failed`,
      noPrice: 'no price',
      unpriced: (models: string) =>
        `Calls made with no price set are left out of the cost: ${models}. Set models.prices.`,
    },
  },
  skills: {
    title: 'Skills',
    none: 'No skills are loaded. Put a folder with a SKILL.md in skills/, where Errand runs.',
    page: (from: number, to: number, total: number) => `Skills  ·  ${from}–${to} of ${total}`,
    hint: '/errand skills NAME shows one. Agents follow a skill when a request calls for it.',
    unknown: (name: string) => `There is no skill “${name}”. /errand skills lists them.`,
    similar: (names: string[]) => `Did you mean ${names.join(', ')}?`,
    unused: (count: number) => `Skipped: ${count}`,
    warnings: (count: number) => (count === 1 ? '1 warning' : `${count} warnings`),
    more: (count: number) => `… and ${count} more. “errand skills check DIR” lists them all.`,
    cut: (count: number) => `The file has ${count} more characters.`,
    fact: {
      version: 'Version',
      owner: 'Owner',
      tools: 'Tools it asks for (it grants none)',
      agents: 'Agents',
      dependencies: 'Depends on',
      inputs: 'Inputs',
      placeholders: 'Placeholders',
      file: 'File',
    },
  },
};
