import type { Settings } from '../../../core/config/settings.ts';
import { type Message, ModelError, type ModelReply, toolAnswer } from '../../../core/models/exchange.ts';
import { type Endpoint, readModelConfig } from '../../../core/models/model-config.ts';
import { type Finding, fail, ok, warn } from './finding.ts';

const WAIT_SECONDS = 60;
// A reasoning model thinks before it calls.
const MAX_OUTPUT_TOKENS = 4096;
const WORD = 'marigold';
const SYSTEM = 'This is a connection test. Call the tool once, then answer with the word that it returns.';
const USE_TOOLS = 'Use a model that can call tools, and turn tool calling on in its server.';
const TOOL = {
  name: 'look_up',
  description: 'Returns the word of a day.',
  inputSchema: { type: 'object', properties: { day: { type: 'string' } }, required: ['day'] },
};

/** Has each model call a tool and read its result, since many a refusal comes only in the second turn. */
export async function checkModels({ env, models }: Settings): Promise<Finding[]> {
  const modelConfig = readModelConfig(env, models);
  if (!modelConfig) return [ok('Model', 'none is set, so all but the agents works. ERRAND_MODEL names one')];
  const endpoints = new Map(
    Object.values(modelConfig).flatMap((endpoint) => (endpoint ? [[endpoint.id, endpoint]] : [])),
  );
  const findings = await Promise.all(
    [...endpoints.values()].map(async (endpoint) => {
      const found = await tryModel(endpoint, models);
      if (found.status !== 'ok' || models.prices[endpoint.id]) return found;
      const detail = 'It answers, but has no price, so its cost is not counted and no limit in dollars holds.';
      return warn(found.check, detail, `Add models.prices: {"${endpoint.id}": {input: …, output: …}}.`);
    }),
  );
  return findings;
}

async function tryModel(endpoint: Endpoint, models: Settings['models']): Promise<Finding> {
  const check = `Model ${endpoint.id}`;
  const { send } = await import('../../../core/models/send.ts');
  const seconds = Math.min(WAIT_SECONDS, models.timeoutSeconds);
  const ask = (messages: Message[]): Promise<ModelReply> => {
    const deadline = AbortSignal.timeout(Math.ceil(seconds * 1000));
    // Streamed, as an agent's turns are.
    const prompt = { system: SYSTEM, messages, tools: [TOOL], onText: () => {} };
    return send(endpoint, prompt, Math.min(MAX_OUTPUT_TOKENS, models.maxOutputTokens), deadline).catch(
      (error: unknown) => {
        throw deadline.aborted ? new ModelError('timed_out', `no answer within ${seconds} s`) : error;
      },
    );
  };
  try {
    const question: Message = { role: 'user', content: 'What is the word of Monday?' };
    const { calls, messages } = await ask([question]);
    if (!calls.some(({ name }) => name === TOOL.name)) {
      return warn(check, 'It answers, but did not call the tool that it was asked to.', USE_TOOLS);
    }
    const { text } = await ask([question, ...messages, ...calls.map((call) => toolAnswer(call, WORD))]);
    if (!text.toLowerCase().includes(WORD))
      return warn(check, 'It calls a tool, but did not use the result.', USE_TOOLS);
    return ok(check, `calls a tool and reads its result at ${endpoint.url}`);
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    if (error.kind === 'rate_limited') return warn(check, error.message, "Check the account's quota, or try later.");
    return fail(check, `${endpoint.url}: ${error.message}`, fixFor(error, endpoint));
  }
}

function fixFor({ kind, details: { reason } }: ModelError, { id, setBy }: Endpoint): string {
  if (kind !== 'rejected') return `Check that it is up, and ${setBy.url}.`;
  if (!reason) return `Check its api and options under models.endpoints.${id}.`;
  return {
    key: `Check ${setBy.key}.`,
    forbidden: `Check that the account of ${setBy.key} may use this model.`,
    not_found: `Check the model's name, and ${setBy.url}.`,
    credit: 'Add credit to the account.',
    no_tools: USE_TOOLS,
    filtered: "Check the account's content filter.",
    too_long: 'Give the model a larger context, or lower models.maxOutputTokens.',
  }[reason];
}
