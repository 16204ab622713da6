import { SetupError } from '../../lib/errors.ts';
import type { Language } from '../../lib/text/language.ts';
import type { Config } from '../config/config-file.ts';
import type { Db } from '../database/schema.ts';
import { Refusal } from '../errors.ts';
import type { Logger } from '../logger.ts';
import { Models, type ModelsDependencies } from '../models/models.ts';
import type { SkillLibrary } from '../skills/library.ts';
import type { ToolHost } from '../tools/host.ts';
import type { Tool } from '../tools/mcp/tool.ts';
import type { ToolRules } from '../tools/rules.ts';
import type { Agent } from '../types/agent.ts';
import type { StepContext } from '../types/workflow.ts';
import { messages } from '../wording/index.ts';
import { type Asking, askAgent } from './ask.ts';
import { buildContext, type Context, type ContextInput, type Recall } from './context/build-context.ts';
import { type Principal, toolsHeld } from './toolbox.ts';

export interface AgentRuntimeDependencies extends ModelsDependencies {
  log: Logger;
  config(): Config;
  host: ToolHost;
  skills: SkillLibrary;
  agents: Agent[];
  recalls: Recall[];
}

export class AgentRuntime {
  readonly db: Db;
  readonly host: ToolHost;
  readonly models: Models;
  readonly skills: SkillLibrary;
  /** A later declaration takes the place of an earlier one of its name. */
  readonly declarations: Agent[];
  readonly #deps: AgentRuntimeDependencies;

  constructor(deps: AgentRuntimeDependencies) {
    this.#deps = deps;
    this.db = deps.db;
    this.host = deps.host;
    this.skills = deps.skills;
    this.models = new Models(deps);
    this.declarations = [...new Map(deps.agents.map((agent) => [agent.name, agent])).values()];
    checkHandoffs(this.declarations);
  }

  /** Whether a model is set. It may still be down. */
  available(): boolean {
    return this.models.modelConfig() !== null;
  }

  named(name: string, language: Language): Agent {
    const agent = this.declarations.find((candidate) => candidate.name === name);
    if (!agent) throw new Refusal(messages(language).agents.noSuchAgent(name));
    return agent;
  }

  toolsOf(agent: Agent, principal: Principal): Tool[] {
    return toolsHeld(this.host, this.toolRules(), agent, principal);
  }

  toolRules(): ToolRules {
    return this.#deps.config().tools;
  }

  /** What an agent is told before it works on a request. */
  context(input: ContextInput): Promise<Context> {
    return buildContext(this.#deps, input);
  }

  /** Prose or a checked value from an agent, with no tools. Null when there is no model, or it fails. */
  async ask<Value = string>(task: StepContext, agent: string, asking: Asking<Value>): Promise<Value | null> {
    return this.available() ? askAgent(this, task, this.named(agent, task.language), asking) : null;
  }
}

function checkHandoffs(agents: Agent[]): void {
  const names = agents.map(({ name }) => name);
  for (const { name, handoffs = [] } of agents) {
    const unknown = handoffs.find((other) => !names.includes(other));
    if (unknown) {
      throw new SetupError(`The agent ${name} hands off to "${unknown}", which is not one of ${names.join(', ')}.`);
    }
  }
}
