import { SetupError } from '../../lib/errors.ts';
import type { Environment } from '../config/settings.ts';
import type { Logger } from '../logger.ts';
import type { Telemetry } from './spans.ts';

/** Null unless the OTEL_ variables ask for traces. Only then is the library loaded. */
export async function startTelemetry(env: Environment, log: Logger): Promise<Telemetry | null> {
  const url = collectorOf(env);
  if (!url) return null;
  if ((env.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL ?? env.OTEL_EXPORTER_OTLP_PROTOCOL) === 'grpc') {
    // Such variables are often set for a whole cluster, and must not keep the bot from starting.
    log.warn('OTEL_EXPORTER_OTLP_PROTOCOL: no traces are sent, since Errand speaks OTLP over HTTP and not over gRPC');
    return null;
  }
  return (await import('./spans.ts')).exportSpans(url, env, log);
}

function collectorOf(env: Environment): string | null {
  const exporters = env.OTEL_TRACES_EXPORTER?.split(/\s*,\s*/);
  if (env.OTEL_SDK_DISABLED?.toLowerCase() === 'true' || exporters?.includes('otlp') === false) return null;
  const base = env.OTEL_EXPORTER_OTLP_ENDPOINT ?? (exporters && 'http://localhost:4318');
  const url = env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT ?? (base && `${base.replace(/\/+$/, '')}/v1/traces`);
  if (!url || /^https?:$/.test(URL.parse(url)?.protocol ?? '')) return url ?? null;
  const name = env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT ? 'TRACES_ENDPOINT' : 'ENDPOINT';
  throw new SetupError(`OTEL_EXPORTER_OTLP_${name} is not a usable address. Write it like http://localhost:4318.`);
}
