import { SetupError } from '../../lib/errors.ts';
import { MODEL_ID, type ModelSettings } from '../config/models.ts';
import type { Environment } from '../config/settings.ts';
import type { Tier } from '../types/agent.ts';

type Provider = keyof typeof PROVIDERS;

export interface Endpoint {
  /** `provider/name` */
  id: string;
  provider: Provider;
  /** The wire format. */
  api: 'messages' | 'responses' | 'chat' | 'gemini';
  name: string;
  /** Without its query, so that it can be shown. */
  url: string;
  query: string;
  key: string | undefined;
  headers: Record<string, string>;
  options: Record<string, unknown>;
  /** The settings to correct when the key or the address is wrong. */
  setBy: { key: string; url: string };
}

export type ModelConfig = Record<Tier, Endpoint> & { fallback: Endpoint | null };

const PROVIDERS = {
  anthropic: { keys: ['ANTHROPIC_API_KEY'], urls: ['ANTHROPIC_BASE_URL'], hosted: 'https://api.anthropic.com/v1' },
  openai: {
    keys: ['OPENAI_API_KEY'],
    urls: ['ERRAND_MODEL_URL', 'OPENAI_BASE_URL'],
    hosted: 'https://api.openai.com/v1',
  },
  azure: { keys: ['AZURE_OPENAI_API_KEY'], urls: ['AZURE_OPENAI_ENDPOINT'], hosted: undefined },
  google: {
    keys: ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY'],
    urls: ['GOOGLE_GEMINI_BASE_URL'],
    hosted: 'https://generativelanguage.googleapis.com/v1beta',
  },
} as const;

/** Which model serves each tier. Null means that none is set. */
export function readModelConfig(env: Environment, config: ModelSettings): ModelConfig | null {
  const strong = env.ERRAND_MODEL ?? config.strong ?? config.cheap ?? config.fallback;
  if (strong !== undefined && !MODEL_ID.test(strong)) {
    throw new SetupError(
      `ERRAND_MODEL: "${strong}" names no model. Write anthropic/NAME, azure/NAME, google/NAME, or openai/NAME for OpenAI and any compatible server.`,
    );
  }
  if (env.ERRAND_MODEL_URL && ![strong, config.cheap, config.fallback].some((id) => id?.startsWith('openai/'))) {
    throw new SetupError(
      'ERRAND_MODEL_URL is set, but no model uses it. Set ERRAND_MODEL to openai/NAME, or unset it. The address of anthropic/ is ANTHROPIC_BASE_URL.',
    );
  }
  if (!strong) return null;
  return {
    strong: endpointOf(strong, env, config),
    cheap: endpointOf(config.cheap ?? strong, env, config),
    fallback: config.fallback ? endpointOf(config.fallback, env, config) : null,
  };
}

function endpointOf(id: string, env: Environment, config: ModelSettings): Endpoint {
  const provider = id.slice(0, id.indexOf('/')) as Provider;
  const { keys, urls, hosted } = PROVIDERS[provider];
  const own = config.endpoints[id];
  const where = `models.endpoints.${id}`;
  const variable = (names: readonly [string, ...string[]]): string => names.find((name) => env[name]) ?? names[0];
  const setBy = {
    key: own?.key || own?.url ? `${where}.key` : variable(keys),
    url: own?.url ? `${where}.url` : variable(urls),
  };
  // The provider's key is never sent to an address that one model has for itself.
  const key = own?.url ? own.key : (own?.key ?? env[setBy.key]);
  const given = own?.url ?? env[setBy.url];
  const address = given ?? hosted;
  if (!address) throw new SetupError(`${setBy.url} is missing, and ${id} needs it. Set it, or ${where}.url.`);
  if (!key && !given) {
    throw new SetupError(`${setBy.key} is missing, and ${id} needs it. Set it, or set ${urls[0]} to your own server.`);
  }
  if (key && !/^[\x21-\x7e]+$/.test(key)) {
    throw new SetupError(`${setBy.key} holds a space or a character that no key has. Paste the key again.`);
  }
  const { headers = {}, options = {}, name = id.slice(provider.length + 1) } = own ?? {};
  const [badHeader] = Object.entries(headers).find(([header, value]) => !isHeader(header, value)) ?? [];
  if (badHeader) throw new SetupError(`${where}.headers: ${badHeader} holds a character that no header may have.`);
  if (own?.api && (provider === 'anthropic' || provider === 'google')) {
    throw new SetupError(`${where}.api is only for openai/ and azure/ models. Remove it.`);
  }
  const url = readAddress(setBy.url, address, own?.url !== undefined);
  const api = own?.api ?? usualApi(provider, url, given && setBy.url);
  return { id, provider, api, name, url: baseOf(url, provider), query: url.search, key, headers, options, setBy };
}

function isHeader(name: string, value: string): boolean {
  return /^[\w-]+$/.test(name) && /^[\x20-\x7e]*$/.test(value);
}

/** A query may hold a key, and only in the config is it known as a secret. */
function readAddress(setting: string, value: string, inConfig: boolean): URL {
  const url = URL.parse(value);
  const hasQuery = !inConfig && [...(url?.searchParams.keys() ?? [])].some((name) => name !== 'api-version');
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || hasQuery || url.hash) {
    throw new SetupError(
      `${setting} is not a usable address. Write it like http://localhost:11434/v1, with no password${inConfig ? '' : ' or query'}.`,
    );
  }
  return url;
}

function usualApi(provider: Provider, { hostname, pathname }: URL, setting: string | undefined): Endpoint['api'] {
  if (provider === 'anthropic') return 'messages';
  if (provider === 'google') return 'gemini';
  if (provider === 'azure') return /\/deployments\/|\/chat\/completions/.test(pathname) ? 'chat' : 'responses';
  if (setting === 'ERRAND_MODEL_URL') return 'chat';
  return hostname === 'api.openai.com' || pathname.endsWith('/responses') ? 'responses' : 'chat';
}

/** The providers' own SDKs take an address without the version, and others take it with. */
function baseOf({ origin, pathname }: URL, provider: Provider): string {
  const path = pathname.replace(/(?:\/chat\/completions|\/messages|\/responses)?\/*$/, '');
  if (provider === 'anthropic' && !path.endsWith('/v1')) return `${origin}${path}/v1`;
  return origin + (path || { azure: '/openai/v1', google: '/v1beta', openai: '', anthropic: '' }[provider]);
}
