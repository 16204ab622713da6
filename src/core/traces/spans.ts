import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Agent } from 'node:http';
import type { ConnectionOptions } from 'node:tls';
import { type Attributes, ROOT_CONTEXT, SpanKind, SpanStatusCode, TraceFlags, trace } from '@opentelemetry/api';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import {
  BatchSpanProcessor,
  RandomIdGenerator,
  type SpanExporter,
  TraceIdRatioBasedSampler,
  TracerProvider,
} from '@opentelemetry/sdk-trace';
import { waitAtMost } from '../../lib/async/deadline.ts';
import { messageOf } from '../../lib/errors.ts';
import { proxyAgent } from '../../lib/proxy/http-agent.ts';
import { proxyFor } from '../../lib/proxy/index.ts';
import type { Environment } from '../config/settings.ts';
import type { Logger } from '../logger.ts';
import type { Request } from '../types/request.ts';
import { VERSION } from '../version.ts';
import { usageIn } from './metrics.ts';
import type { TraceRow } from './trace.ts';

const FAILURE = /fail|unknown|unavailable|timed_out|rate_limited|unreadable/;
const FLUSH_MS = 3000;

/**
 * One trace for each task. Its ids are made from the task's, so spans from before a restart, or from another replica,
 * fall under the same root, which is sent when the task ends.
 */
export function exportSpans(url: string, env: Environment, log: Logger): Telemetry {
  const random = new RandomIdGenerator();
  let root: { traceId: string; spanId: string } | null = null;
  const own = resourceFromAttributes({ 'service.name': 'errand', 'service.version': VERSION });
  const proxy = proxyFor(new URL(url));
  const httpAgentOptions = proxy ? (): Agent => proxyAgent(proxy, new URL(url), { tls: collectorTls(env) }) : undefined;
  const exporter = reporting(new OTLPTraceExporter({ url, httpAgentOptions }), log);
  const provider = new TracerProvider({
    resource: defaultResource()
      .merge(own)
      .merge(detectResources({ detectors: [envDetector] })),
    sampler: new TraceIdRatioBasedSampler(sampledShare(env)),
    idGenerator: {
      generateTraceId: () => root?.traceId ?? random.generateTraceId(),
      generateSpanId: () => root?.spanId ?? random.generateSpanId(),
    },
    spanProcessors: [
      new BatchSpanProcessor({ exporter, scheduledDelayMillis: Number(env.OTEL_BSP_SCHEDULE_DELAY) || undefined }),
    ],
  });
  const tracer = provider.getTracer('errand', VERSION);
  return {
    observe(row, request) {
      if (!row.taskId) return;
      const spanId = createHash('sha256').update(row.taskId).digest('hex').slice(0, 16);
      const ids = { traceId: row.taskId.replaceAll('-', ''), spanId };
      root = row.kind === 'task' ? ids : null;
      const parent = root
        ? ROOT_CONTEXT
        : trace.setSpanContext(ROOT_CONTEXT, { ...ids, traceFlags: TraceFlags.SAMPLED });
      const startTime = new Date(root ? request.receivedAt : row.at.getTime() - (row.ms ?? 0));
      const kind = row.kind === 'tool' || row.kind === 'model' ? SpanKind.CLIENT : SpanKind.INTERNAL;
      const span = tracer.startSpan(
        `${row.kind} ${row.name}`,
        { startTime, kind, attributes: attributesOf(row) },
        parent,
      );
      if (FAILURE.test(row.outcome)) span.setStatus({ code: SpanStatusCode.ERROR });
      span.end(row.at);
    },
    close: () => waitAtMost(provider.shutdown(), FLUSH_MS),
  };
}

/** Nothing that a person, a tool or a model wrote. */
function attributesOf({ taskId, kind, name, outcome, detail }: TraceRow): Attributes {
  const common = { 'errand.task.id': taskId ?? '', 'errand.outcome': outcome };
  if (kind === 'tool') return { ...common, 'gen_ai.tool.name': name };
  if (kind !== 'model') return common;
  const { input, output } = usageIn(detail);
  return {
    ...common,
    'gen_ai.request.model': name,
    'gen_ai.usage.input_tokens': input,
    'gen_ai.usage.output_tokens': output,
  };
}

/** A task has no parent, so each parent-based sampler is its plain one. */
function sampledShare({ OTEL_TRACES_SAMPLER: sampler = '', OTEL_TRACES_SAMPLER_ARG: share }: Environment): number {
  if (sampler.endsWith('always_off')) return 0;
  return sampler.endsWith('traceidratio') && Number(share) >= 0 ? Number(share) : 1;
}

/** The library keeps its failures to itself. */
function reporting(exporter: SpanExporter, log: Logger): SpanExporter {
  let failing = false;
  return {
    export: (spans, done) =>
      exporter.export(spans, (result) => {
        if (result.error && !failing)
          log.warn({ cause: messageOf(result.error) }, 'traces are not reaching the collector');
        failing = result.error !== undefined;
        done(result);
      }),
    shutdown: () => exporter.shutdown(),
  };
}

export interface Telemetry {
  observe(row: TraceRow, request: Request): void;
  /** Sends what is left. */
  close(): Promise<void>;
}

/** The exporter reads these itself only for an agent of its own making. */
function collectorTls(env: Environment): ConnectionOptions {
  const [ca, cert, key] = ['CERTIFICATE', 'CLIENT_CERTIFICATE', 'CLIENT_KEY'].map((name) => {
    const path = env[`OTEL_EXPORTER_OTLP_TRACES_${name}`] ?? env[`OTEL_EXPORTER_OTLP_${name}`];
    return path ? readFileSync(path) : undefined;
  });
  return { ca, cert, key };
}
