import { figure } from './figure.en.ts';

const LIMITS = { turns: 'model turns', tokens: 'tokens', dollars: 'US dollars', minutes: 'minutes of work' };
const FAILURES = {
  rate_limited: 'is over its rate limit',
  unavailable: 'is not available',
  rejected: 'refused the request; check its name, key and address',
  unreadable: 'sent an answer that I could not read',
  timed_out: 'did not answer in time',
};
const HOW_TO_SET =
  'Whoever runs Errand can set ERRAND_MODEL to anthropic/NAME or openai/NAME, with the provider’s key, or with ERRAND_MODEL_URL for a local server.';

export const agentsEn = {
  title: 'Your request',
  help: {
    ask: '• Ask for anything else in your own words: I plan it, use the tools that I have, and ask before I write.',
    cost: '• `/errand cost` shows what your requests have used of the models.',
  },
  noModel: `Without a model I can keep to-dos and reminders, send digests, write reports and run a tool by name (/errand tools). Open-ended requests need a model, and none is set. ${HOW_TO_SET}`,
  needsModel: `That needs a model, and none is set. ${HOW_TO_SET}`,
  modelDown: 'To-dos, reminders and commands work without the model. Send this again later.',
  modelFailed: (model: string, kind: keyof typeof FAILURES, cause: string) =>
    `The model ${model} ${FAILURES[kind]} (${cause}).`,
  overLimit: (limit: keyof typeof LIMITS, value: number) =>
    `I stopped at this task’s limit of ${value < 1 ? value : figure(value)} ${LIMITS[limit]}. Ask for less at a time, or have models.limits.${limit} raised.`,
  lost: (turns: number) => `I stopped, because the model gave ${turns} answers in a row that I could not use.`,
  circling: 'I stopped without an answer, because the model kept making the same call and getting the same result.',
  noSuchAgent: (name: string) => `There is no agent “${name}”.`,
  cannotUse: (tool: string, agent: string) =>
    `The plan uses ${tool}, which the agent ${agent} cannot use here. /errand tools shows what there is.`,
  badCall: (tool: string, problem: string) => `The plan’s arguments for ${tool} do not fit: ${problem}`,
  step: { begin: 'Plan', review: 'Approve the plan', work: 'Work on the request', answer: 'Write the answer' },
  plan: {
    heading: 'Here is my plan. It makes changes, so it needs your approval.',
    needs: (input: string) => `Needs: ${input}`,
    gives: (output: string) => `Gives: ${output}`,
    uses: (tools: string) => `Tools: ${tools}`,
    by: (agent: string) => `Agent: ${agent}`,
    scope: 'Approving covers the calls whose arguments are shown. Any other that needs approval asks when it comes.',
    editTitle: 'Edit the plan',
    editField: 'Steps',
    editHint: 'Rewrite the steps, or add what should change. I will plan again.',
    editSubmit: 'Plan again',
    editFailed: 'The model could not work your edit into a plan, so this is the plan as it was.',
  },
  question: { hint: 'Reply in this thread.', answer: 'Answer' },
  receipt: {
    changed: 'What was changed:',
    assumed: (write: string) => `${write} (you said that it happened)`,
    notDone: 'Not done:',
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
};
