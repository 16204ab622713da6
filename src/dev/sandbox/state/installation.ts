import { APP } from '../identity.ts';
import type { Channel } from '../model.ts';
import { SlackError } from '../slack-error.ts';

/** What the sandbox reads of an app's manifest. */
export interface Manifest {
  oauth_config: { scopes: { bot: string[] } };
  settings: { event_subscriptions: { bot_events: string[] } };
}

/** Each kind of conversation has scopes and a message event of its own. */
export function kindOf({ dmWith, groupDm, private: isPrivate }: Channel): 'im' | 'mpim' | 'groups' | 'channels' {
  return dmWith ? 'im' : groupDm ? 'mpim' : isPrivate ? 'groups' : 'channels';
}

/** What the app may do in the workspace. Until it is installed from a manifest, it has every scope and event. */
export class Installation {
  /** By token, the error that its calls get. */
  readonly deadTokens = new Map<string, string>();
  #manifest: Manifest | undefined;

  install(manifest: Manifest): void {
    this.#manifest = manifest;
    this.deadTokens.delete(APP.botToken);
    this.deadTokens.delete(APP.appToken);
  }

  get scopes(): string[] | undefined {
    return this.#manifest?.oauth_config.scopes.bot;
  }

  has(scope: string): boolean {
    return this.scopes?.includes(scope) ?? true;
  }

  require(scope: string): void {
    if (!this.has(scope)) throw new SlackError('missing_scope', [], { needed: scope });
  }

  hears(event: string): boolean {
    return this.#manifest?.settings.event_subscriptions.bot_events.includes(event) ?? true;
  }
}
