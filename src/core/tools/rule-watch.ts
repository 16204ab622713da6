import type { Config } from '../config/config-file.ts';
import type { Catalogue } from '../types/tool.ts';
import type { ToolHost } from './host.ts';
import { catalogueOf } from './rule-check.ts';
import { strayRules } from './stray-rules.ts';

export interface RulesInUse {
  config: Config;
  builtIn: Catalogue;
  /** The servers whose tools are known only once they list them. */
  outside: string[];
}

type Tell = (server: string, rules: string[]) => void;

/** Keeps the host's holds in step with the config, and with the tools that outside servers list. */
export class RuleWatch {
  readonly #host: ToolHost;
  #inUse: RulesInUse | undefined;
  #tell: Tell | undefined;

  constructor(host: ToolHost) {
    this.#host = host;
  }

  use(inUse: RulesInUse): void {
    this.#inUse = inUse;
    this.review();
  }

  /** `tell` hears of the holds that there are already, and of each that begins or changes later. */
  onHold(tell: Tell): void {
    this.#tell = tell;
    for (const [server, rules] of this.#host.holds) tell(server, rules);
  }

  review(): void {
    if (!this.#inUse) return;
    const { config, builtIn, outside } = this.#inUse;
    const servers = this.#host.servers();
    const catalogue = catalogueOf(
      builtIn,
      servers.filter(({ name }) => outside.includes(name)),
    );
    const guards = strayRules(config, catalogue).filter(({ loosens }) => !loosens);
    const before = this.#host.holds;
    const holds = new Map<string, string[]>();
    for (const { name, tools } of servers) {
      const rules = guards.filter((stray) => stray.servers.includes(name)).map(({ setting }) => setting);
      // An internal server goes on, whatever a pattern may have meant.
      if (rules.length === 0 || [...tools.values()].some(({ internal }) => internal)) continue;
      holds.set(name, rules);
      if (before.get(name)?.join() !== rules.join()) this.#tell?.(name, rules);
    }
    this.#host.holds = holds;
  }
}
