import { setTimeout as sleep } from 'node:timers/promises';
import { newId } from '../../lib/ids.ts';
import { hideSecrets } from '../../lib/text/secrets.ts';
import { recordAudit } from '../access/audit-store.ts';
import type { Clock } from '../clock.ts';
import type { AccessConfig } from '../config/access.ts';
import type { ModelSettings } from '../config/models.ts';
import type { Environment } from '../config/settings.ts';
import type { Db, ModelCallsTable } from '../database/schema.ts';
import { FinalError, Refusal } from '../errors.ts';
import type { Tier } from '../types/agent.ts';
import type { StepContext } from '../types/workflow.ts';
import { messages } from '../wording/index.ts';
import { overBudget } from './budget.ts';
import { costOf, limitReached, spentOnTask } from './cost.ts';
import { type Message, ModelError, type ModelReply, type Prompt, type Usage } from './exchange.ts';
import { withoutFiles } from './files.ts';
import { type Endpoint, type ModelConfig, readModelConfig } from './model-config.ts';
import { needsModel } from './needs-model.ts';

const TRIES = 2;
const USUAL_WAIT_MS = 500;
const LONGEST_WAIT_MS = 10_000;
const TRACED_LENGTH = 2000;
const NO_USAGE: Usage = { inputTokens: 0, outputTokens: 0, cachedTokens: 0, cacheWriteTokens: 0 };

/** The task that a call is made for. */
export type Payer = Pick<StepContext, 'id' | 'person' | 'language'> &
  Partial<Pick<StepContext, 'signal' | 'trace' | 'waitFor'>>;

export interface ModelRequest extends Prompt {
  agent: string;
  tier: Tier;
  /** How long the model may take to begin its answer, if not as long as for all of it. */
  startSeconds?: number;
  /** What the task has spent in tools, which counts towards its time. */
  toolMs?: number;
}

/** The task has used up one of its caps, or its person or workspace a spending limit. */
export class OverLimit extends Refusal {}

/** No model gave an answer. */
export class ModelDown extends FinalError {}

/** The prompt is too long for the model. The caller can shorten it and call again. */
export class ContextOverflow extends ModelDown {
  /** The size of the model's context, where the provider says. */
  readonly limitTokens?: number;

  constructor(message: string, limitTokens?: number) {
    super(message);
    this.limitTokens = limitTokens;
  }
}

export interface ModelsDependencies {
  db: Db;
  clock: Clock;
  env: Environment;
  config(): { models: ModelSettings; access: AccessConfig };
}

export class Models {
  readonly #deps: ModelsDependencies;

  constructor(deps: ModelsDependencies) {
    this.#deps = deps;
    // A bad setting stops start-up, and not the first request.
    this.modelConfig();
  }

  modelConfig(): ModelConfig | null {
    return readModelConfig(this.#deps.env, this.settings());
  }

  settings(): ModelSettings {
    return this.#deps.config().models;
  }

  /** Loads the packages that the configured models need, which holds the event loop. */
  async preload(): Promise<void> {
    const endpoints = Object.values(this.modelConfig() ?? {}).filter((endpoint) => endpoint !== null);
    if (endpoints.length === 0) return;
    const [{ modelAt }] = await Promise.all([import('./providers.ts'), import('./send.ts')]);
    for (const endpoint of endpoints) await modelAt(endpoint, new Set(), fetch);
  }

  /** The one way to a model: caps → the tier's model → once more → the fallback. Each try is a row. */
  async call(task: Payer, request: ModelRequest): Promise<ModelReply> {
    const t = messages(task.language).agents;
    const modelConfig = this.modelConfig();
    if (!modelConfig) throw new Refusal(needsModel(task));
    const { limits, timeoutSeconds } = this.settings();
    const { db, clock, config } = this.#deps;
    const spent = await spentOnTask(db, task.person.workspace, task.id);
    const ms = spent.ms + (request.toolMs ?? 0);
    const reached = limitReached({ ...spent, ms }, limits);
    const spender = { person: task.person, language: task.language, now: clock.now() };
    const why = reached
      ? t.overLimit(reached, limits[reached])
      : await overBudget(db, config().access.spending, spender);
    if (why) await this.#refuse(task, request, why);

    const timeoutMs = Math.ceil(Math.min(timeoutSeconds * 1000, limits.minutes * 60_000 - ms));
    const first = modelConfig[request.tier];
    const causes: string[] = [];
    for (const endpoint of modelConfig.fallback && modelConfig.fallback.id !== first.id
      ? [first, modelConfig.fallback]
      : [first]) {
      for (let tries = 1; ; tries++) {
        const asking = this.#request(task, endpoint, request, timeoutMs);
        const answer = await (task.waitFor?.(asking) ?? asking);
        if (!(answer instanceof ModelError)) return answer;
        const { reason, limitTokens, retryAfterMs: waitMs = USUAL_WAIT_MS } = answer.details;
        const cause = t.modelFailed(endpoint.id, reason ?? answer.kind, answer.message);
        if (reason === 'too_long') throw new ContextOverflow([...causes, cause].join('\n'), limitTokens);
        if (tries === TRIES || answer.kind === 'rejected' || answer.kind === 'timed_out' || waitMs > LONGEST_WAIT_MS) {
          causes.push(cause);
          break;
        }
        await sleep(waitMs, undefined, { signal: task.signal });
      }
    }
    throw new ModelDown(causes.join('\n'));
  }

  async #refuse({ id, person }: Payer, { agent }: ModelRequest, why: string): Promise<never> {
    const { db, clock } = this.#deps;
    const who = { workspace: person.workspace, person: person.id, taskId: id, at: clock.now() };
    await recordAudit(db, { ...who, id: `limit:${id}`, action: 'refused', subject: agent, detail: { by: 'limit' } });
    throw new OverLimit(why);
  }

  async #request(
    task: Payer,
    endpoint: Endpoint,
    request: ModelRequest,
    timeoutMs: number,
  ): Promise<ModelReply | ModelError> {
    const { send } = await import('./send.ts');
    const { db, clock } = this.#deps;
    const { maxOutputTokens, prices } = this.settings();
    const { agent } = request;
    const deadline = AbortSignal.timeout(timeoutMs);
    const silence = new AbortController();
    const { startSeconds } = request;
    const waiting = startSeconds ? setTimeout(() => silence.abort(), startSeconds * 1000) : undefined;
    const onStart = (): void => clearTimeout(waiting);
    const signal = AbortSignal.any([deadline, silence.signal, ...(task.signal ? [task.signal] : [])]);
    const began = performance.now();
    const answer = await send(endpoint, { ...withoutSecrets(request), onStart }, maxOutputTokens, signal)
      .finally(onStart)
      .catch((error: unknown) => {
        if (deadline.aborted || silence.signal.aborted)
          return new ModelError('timed_out', `${deadline.aborted ? timeoutMs / 1000 : startSeconds} s`);
        if (error instanceof ModelError) return error;
        throw error;
      });

    const ms = Math.round(performance.now() - began);
    const used = answer instanceof ModelError ? NO_USAGE : answer;
    const { inputTokens, outputTokens, cachedTokens } = used;
    const usage = { inputTokens, outputTokens, cost: costOf(used, prices[endpoint.id]) };
    const outcome = outcomeOf(answer, task.signal);
    const who = { workspace: task.person.workspace, person: task.person.id, taskId: task.id };
    await db
      .insertInto('modelCalls')
      .values({ id: newId(), ...who, agent, model: endpoint.id, ...usage, ms, outcome, createdAt: clock.now() })
      .execute();
    const said = answer instanceof ModelError ? { cause: answer.message } : { text: answer.text, calls: answer.calls };
    const detail = { agent, ...usage, cachedTokens, ...said, asked: lastWords(request) };
    task.trace?.({ kind: 'model', name: endpoint.id, outcome, ms, detail });
    task.signal?.throwIfAborted();
    return answer;
  }
}

/** Whichever tool or person brought them in. The model's own messages may be signed, and must go back unchanged. */
function withoutSecrets({ system, messages: said, tools, onText }: Prompt): Prompt {
  const hidden = <Value>(value: Value): Value => JSON.parse(hideSecrets(JSON.stringify(value)));
  const conversation = said.map((message): Message => {
    if (message.role === 'assistant') return message;
    if (message.role !== 'user' || typeof message.content === 'string') return hidden(message);
    const content = message.content.map((part) => {
      if (part.type === 'file') return { ...part, filename: part.filename && hideSecrets(part.filename) };
      return part.type === 'text' ? hidden(part) : part;
    });
    return { ...message, content };
  });
  return { system: hideSecrets(system), messages: conversation, tools: hidden(tools ?? []), onText };
}

/** The end of the last message. Secrets go first, since a cut could leave half of one unrecognised. */
function lastWords({ messages: said }: Prompt): string {
  const content = withoutFiles(said.slice(-1), (name) => `[${name}]`)[0]?.content ?? '';
  const text = typeof content === 'string' ? content : JSON.stringify(content);
  return hideSecrets(text).slice(-TRACED_LENGTH).toWellFormed();
}

function outcomeOf(answer: ModelReply | ModelError, signal: AbortSignal | undefined): ModelCallsTable['outcome'] {
  if (answer instanceof ModelError) return signal?.aborted ? 'cancelled' : answer.kind;
  return answer.truncated ? 'truncated' : 'done';
}
