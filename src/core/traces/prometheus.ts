import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { TraceEvent } from '../types/trace.ts';
import { VERSION } from '../version.ts';

const SECONDS = [0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30, 120, 600, 3600];

export interface Measured extends Omit<TraceEvent, 'detail'> {
  usage?: { input: number; output: number; cost: number };
}

/** How things stand at a scrape. */
export interface Standing {
  /** Null when the database does not answer. */
  backlog: {
    activeTasks: number;
    pendingAsks: number;
    unsentMessages: number;
    undeliveredMessages: number;
    overdueTimers: number;
  } | null;
  slackConnected: boolean;
  configOk: boolean;
  servers: { name: string; ready: boolean }[];
}

export interface Instruments {
  count(event: Measured): void;
  render(standing: Standing): Promise<{ type: string; text: string }>;
}

/** The kinds of trace that are counted: the metric's stem, and the label that the trace's name goes under. */
const COUNTED: Partial<Record<TraceEvent['kind'], { stem: string; label: string; help: string; timed?: string }>> = {
  request: { stem: 'request', label: 'via', help: 'Requests taken up' },
  task: { stem: 'task', label: 'workflow', help: 'Tasks ended', timed: 'From the request to the end, waits included' },
  tool: { stem: 'tool_call', label: 'tool', help: 'Tool calls', timed: 'Time of a tool call' },
  model: { stem: 'model_call', label: 'model', help: 'Requests to a model', timed: 'Time of a request to a model' },
  hook: { stem: 'hook_run', label: 'hook', help: 'Hooks run' },
};

/** No label names a person, a channel or a task. */
export function createInstruments(): Instruments {
  const registry = new Registry();
  const described = (name: string, help: string, ...labelNames: string[]) => ({
    name: `errand_${name}`,
    help,
    labelNames,
    registers: [registry],
  });
  collectDefaultMetrics({ register: registry });
  // These are gauges named like counters, which promtool flags. Each is the sum of the gauge without `_total`.
  for (const kind of ['handles', 'requests', 'resources']) registry.removeSingleMetric(`nodejs_active_${kind}_total`);
  new Gauge(described('build_info', 'The release', 'version')).set({ version: VERSION }, 1);

  const byKind = new Map(
    Object.entries(COUNTED).map(([kind, { stem, label, help, timed }]) => {
      const total = new Counter(described(`${stem}s_total`, help, label, 'outcome'));
      const time = timed
        ? new Histogram({ ...described(`${stem}_duration_seconds`, timed, label), buckets: SECONDS })
        : null;
      return [kind, { label, total, time }];
    }),
  );
  const tokens = new Counter(described('model_tokens_total', 'Tokens used', 'model', 'direction'));
  const dollars = new Counter(described('model_cost_dollars_total', 'Spent on models that have a price', 'model'));
  const backlog = {
    activeTasks: new Gauge(described('tasks_active', 'Tasks queued or running')),
    pendingAsks: new Gauge(described('asks_pending', 'Approvals and questions that wait for a person')),
    unsentMessages: new Gauge(described('messages_unsent', 'Messages and edits that have not reached Slack')),
    undeliveredMessages: new Gauge(described('messages_undelivered', 'Kept messages that Slack refused for good')),
    overdueTimers: new Gauge(described('timers_overdue', 'Timers over 30 s late')),
  };
  const database = new Gauge(described('database_up', '1 if the database answers'));
  const slack = new Gauge(described('slack_connected', '1 if Slack can deliver'));
  const config = new Gauge(described('config_ok', '0 while the config on disk cannot be used'));
  const servers = new Gauge(described('server_up', '1 if the MCP server is ready', 'server'));

  return {
    count({ kind, name, outcome, ms, usage }) {
      const metric = byKind.get(kind);
      metric?.total.inc({ [metric.label]: name, outcome });
      if (Number.isFinite(ms)) metric?.time?.observe({ [metric.label]: name }, Math.max(0, Number(ms)) / 1000);
      if (!usage) return;
      tokens.inc({ model: name, direction: 'input' }, usage.input);
      tokens.inc({ model: name, direction: 'output' }, usage.output);
      dollars.inc({ model: name }, usage.cost);
    },
    async render(standing) {
      for (const [key, gauge] of Object.entries(backlog)) {
        gauge.set(standing.backlog?.[key as keyof typeof backlog] ?? Number.NaN);
      }
      database.set(Number(standing.backlog !== null));
      slack.set(Number(standing.slackConnected));
      config.set(Number(standing.configOk));
      servers.reset();
      for (const { name, ready } of standing.servers) servers.set({ server: name }, Number(ready));
      return { type: registry.contentType, text: await registry.metrics() };
    },
  };
}
