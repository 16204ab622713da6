import type { Settings } from '../../../core/config/settings.ts';
import { ModelError } from '../../../core/models/exchange.ts';
import { type Endpoint, readModelConfig } from '../../../core/models/model-config.ts';
import { type Finding, fail, ok, warn } from './finding.ts';

const WAIT_SECONDS = 30;
const MAX_OUTPUT_TOKENS = 16;

/** Sends each model one short request. */
export async function checkModels({ env, models }: Settings): Promise<Finding[]> {
  const modelConfig = readModelConfig(env, models);
  if (!modelConfig) return [ok('Model', 'none is set, so all but the agents works. ERRAND_MODEL names one')];
  const endpoints = new Map(
    Object.values(modelConfig).flatMap((endpoint) => (endpoint ? [[endpoint.id, endpoint]] : [])),
  );
  const findings = await Promise.all(
    [...endpoints.values()].map(async (endpoint) => {
      const found = await tryModel(endpoint, Math.min(WAIT_SECONDS, models.timeoutSeconds));
      if (found.status !== 'ok' || models.prices[endpoint.id]) return found;
      const detail = 'It answers, but has no price, so its cost is not counted and no limit in dollars holds.';
      return warn(found.check, detail, `Add models.prices: {"${endpoint.id}": {input: …, output: …}}.`);
    }),
  );
  return findings;
}

async function tryModel(endpoint: Endpoint, seconds: number): Promise<Finding> {
  const check = `Model ${endpoint.id}`;
  const { send } = await import('../../../core/models/send.ts');
  const deadline = AbortSignal.timeout(Math.ceil(seconds * 1000));
  try {
    const prompt = { system: 'This is a connection test.', messages: [{ role: 'user' as const, content: 'Say OK.' }] };
    await send(endpoint, prompt, MAX_OUTPUT_TOKENS, deadline);
    return ok(check, `answers at ${endpoint.url}`);
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    const [key, url] =
      endpoint.provider === 'anthropic'
        ? ['ANTHROPIC_API_KEY', 'ANTHROPIC_BASE_URL']
        : ['OPENAI_API_KEY', 'ERRAND_MODEL_URL'];
    if (error.kind === 'rate_limited') return warn(check, error.message, "Check the account's quota, or try later.");
    const fix = error.kind === 'rejected' ? `Check ${key} and the model's name.` : `Check that it is up, and ${url}.`;
    return fail(check, `${endpoint.url}: ${deadline.aborted ? `no answer within ${seconds} s` : error.message}`, fix);
  }
}
