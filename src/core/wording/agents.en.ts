import { figure } from '../../lib/text/numbers.ts';

const LIMITS = { turns: 'model turns', tokens: 'tokens', dollars: 'US dollars', minutes: 'minutes of work' };
const FAILURES = {
  rate_limited: 'is over its rate limit',
  unavailable: 'is not available',
  rejected: 'refused the request',
  key: 'refused the request, because its key is wrong or missing',
  forbidden: 'refused the request, because this account may not use it',
  not_found: 'refused the request, because its server knows no such model or address',
  credit: 'refused the request, because the account is out of credit',
  no_tools: 'refused the request, because it cannot call tools',
  filtered: 'refused the request, because of its provider’s content rules',
  too_long: 'refused the request, because the conversation is too long for it',
  unreadable: 'sent an answer that I could not read',
  timed_out: 'did not answer in time',
};
const HOW_TO_SET =
  'Whoever runs Errand can set ERRAND_MODEL to anthropic/NAME or openai/NAME, with the provider’s key, or with ERRAND_MODEL_URL for a local server.';

export const agentsEn = {
  needsModel: 'That needs a model, and none is set.',
  askForModel: 'Ask an admin if you need one.',
  howToSetModel: HOW_TO_SET,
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
  step: { review: 'Approve the plan', work: 'Work on the request', answer: 'Write the answer' },
  question: { hint: 'Reply in this thread.', answer: 'Answer' },
  requestTooLong: (tokens: number, budget: number) =>
    `That request is about ${tokens} tokens long, and a model may be given ${budget}. Shorten it.`,
};
