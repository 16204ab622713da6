import { SetupError } from '../../lib/errors.ts';
import { MODEL_ID, type ModelSettings } from '../config/models.ts';
import type { Environment } from '../config/settings.ts';
import type { Tier } from '../types/agent.ts';

export interface Endpoint {
  /** `provider/name` */
  id: string;
  provider: 'anthropic' | 'openai';
  name: string;
  url: string;
  key: string | undefined;
}

export type ModelConfig = Record<Tier, Endpoint> & { fallback: Endpoint | null };

const PROVIDERS = {
  anthropic: { key: 'ANTHROPIC_API_KEY', urls: ['ANTHROPIC_BASE_URL'], hosted: 'https://api.anthropic.com/v1' },
  openai: { key: 'OPENAI_API_KEY', urls: ['ERRAND_MODEL_URL', 'OPENAI_BASE_URL'], hosted: 'https://api.openai.com/v1' },
};

/** Which model serves each tier. Null means that none is set. */
export function readModelConfig(env: Environment, config: ModelSettings): ModelConfig | null {
  const strong = env.ERRAND_MODEL ?? config.strong ?? config.cheap ?? config.fallback;
  if (strong !== undefined && !MODEL_ID.test(strong)) {
    throw new SetupError(
      `ERRAND_MODEL: "${strong}" names no model. Write anthropic/NAME, or openai/NAME for OpenAI and any compatible server.`,
    );
  }
  if (env.ERRAND_MODEL_URL && ![strong, config.cheap, config.fallback].some((id) => id?.startsWith('openai/'))) {
    throw new SetupError(
      'ERRAND_MODEL_URL is set, but no model uses it. Set ERRAND_MODEL to openai/NAME, or unset it. The address of anthropic/ is ANTHROPIC_BASE_URL.',
    );
  }
  if (!strong) return null;
  return {
    strong: endpointOf(strong, env),
    cheap: endpointOf(config.cheap ?? strong, env),
    fallback: config.fallback ? endpointOf(config.fallback, env) : null,
  };
}

function endpointOf(id: string, env: Environment): Endpoint {
  const provider = id.startsWith('anthropic/') ? 'anthropic' : 'openai';
  const { key: keyName, urls, hosted } = PROVIDERS[provider];
  const key = env[keyName];
  const urlName = urls.find((name) => env[name]);
  if (!key && !urlName) {
    throw new SetupError(`${keyName} is missing, and ${id} needs it. Set it, or set ${urls[0]} to your own server.`);
  }
  if (key && !/^[\x21-\x7e]+$/.test(key)) {
    throw new SetupError(`${keyName} holds a space or a character that no key has. Paste the key again.`);
  }
  const url = urlName ? baseUrl(urlName, env[urlName] ?? '', provider) : hosted;
  return { id, provider, name: id.slice(provider.length + 1), url, key };
}

function baseUrl(name: string, value: string, provider: Endpoint['provider']): string {
  const url = URL.parse(value);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash) {
    throw new SetupError(
      `${name} is not a usable address. Write it like http://localhost:11434/v1, with no password or query.`,
    );
  }
  const base = url.href.replace(/(?:\/chat\/completions|\/messages)?\/*$/, '');
  // Anthropic's own SDK takes this variable without the version, and others take it with.
  return provider === 'anthropic' && !base.endsWith('/v1') ? `${base}/v1` : base;
}
