import type { TimelineEntry } from '../../../../console/contract.ts';
import type { Step } from '../../../../core/types/task.ts';
import type { ToolResult } from '../../../../core/types/tool.ts';
import { hideSecrets } from '../../../../lib/text/secrets.ts';
import { MAX_EVENTS, type TaskHistory, type Trace } from './record.ts';

const MAX_SHOWN_LENGTH = 10_000;
const OUTSIDE_STEPS = /^(?:beforeTask|afterTask|onError):/;

/** A value as text to read. Only traces are stored without their secrets. */
export function shown(value: unknown): string | undefined {
  if (value === undefined || value === null || value === '') return undefined;
  const text = hideSecrets(typeof value === 'string' ? value : JSON.stringify(value, null, 2));
  if (text === '{}' || text === '[]') return undefined;
  return text.length > MAX_SHOWN_LENGTH ? `${text.slice(0, MAX_SHOWN_LENGTH).toWellFormed()}…` : text;
}

/** Each try of a step, with what happened within it. `by` holds a person as `<@ID>`. */
export function timelineOf(record: TaskHistory): TimelineEntry[] {
  const steps = record.task.checkpoint?.steps ?? [];
  if (record.traces.length === 0) return steps.map((step, index) => stepFromRows(step, index, record));

  const timeline: TimelineEntry[] = [];
  let events: TimelineEntry[] = [];
  let finished = 0;
  for (const trace of record.traces.slice(0, MAX_EVENTS)) {
    const entry = entryOf(trace, record);
    // A step is traced when it ends, and so after its events.
    if (trace.kind === 'step') {
      const at = new Date(trace.at.getTime() - (trace.ms ?? 0)).toISOString();
      addStep(timeline, { ...entry, at, name: steps[finished]?.label ?? trace.name, events });
      events = [];
      if (trace.outcome === 'done') finished += 1;
    } else if (['hook', 'tool', 'model'].includes(trace.kind) && !OUTSIDE_STEPS.test(trace.name)) {
      events.push(entry);
    } else {
      timeline.push(...events.splice(0), ...(trace.kind === 'decision' ? routing(record) : []), entry);
    }
  }
  const current = steps[finished];
  if (current?.status !== 'running') return [...timeline, ...events];
  return [...timeline, { ...stepFromRows(current, finished, record), ms: null, events }];
}

/** An agent's turns and calls are steps under one label, and read as one. */
function addStep(timeline: TimelineEntry[], step: TimelineEntry): void {
  const last = timeline.at(-1);
  if (last?.kind !== 'step' || last.name !== step.name || last.outcome !== 'done') return void timeline.push(step);
  last.outcome = step.outcome;
  last.ms = (last.ms ?? 0) + (step.ms ?? 0);
  last.events?.push(...(step.events ?? []));
}

/** The router's calls come before there is a run to trace them. */
function routing({ modelCalls }: TaskHistory): TimelineEntry[] {
  return modelCalls
    .filter(({ agent }) => agent === 'router')
    .map(({ agent, model, outcome, createdAt, ms, inputTokens, outputTokens }) => {
      const tokens = inputTokens + outputTokens;
      return { kind: 'model', name: model, outcome, at: createdAt.toISOString(), ms, by: agent, tokens };
    });
}

function entryOf(trace: Trace, { task, effects, asks }: TaskHistory): TimelineEntry {
  const { kind, name, outcome, ms, at, person } = trace;
  const detail = (trace.detail ?? {}) as Record<string, unknown>;
  const entry = { kind, name, outcome, ms, at: at.toISOString(), cause: shown(detail.cause ?? detail.refuse) };
  if (typeof detail.truncated === 'string') return { ...entry, output: `${detail.truncated}…` };
  switch (kind) {
    case 'request':
      return outcome === 'saved' && person === task.person ? entry : { ...entry, by: `<@${person}>` };
    case 'tool': {
      const written = effects.find(({ id }) => id === detail.effect)?.result;
      return { ...entry, input: shown(detail.args), output: shown(written ? outputOf(written) : detail.result) };
    }
    case 'model': {
      const output = [shown(detail.text), shown(detail.calls)].filter(Boolean).join('\n') || undefined;
      const tokens = Number(detail.inputTokens ?? 0) + Number(detail.outputTokens ?? 0);
      return { ...entry, by: shown(detail.agent), tokens, input: shown(detail.asked), output };
    }
    case 'ask': {
      const ask = asks.find(({ id }) => id === detail.ask);
      if (!ask) return entry;
      const { question, call, answer, status } = ask;
      const chosen = answer?.text ?? question.choices.find(({ value }) => value === answer?.choice)?.label;
      const input = [shown(question.view.summary), shown(call)].filter(Boolean).join('\n');
      return { ...entry, outcome: status, input, output: shown(chosen), by: answer ? `<@${answer.by}>` : undefined };
    }
    default:
      return entry.cause ? entry : { ...entry, output: shown(trace.detail) };
  }
}

function stepFromRows({ label, status, startedAt, ms }: Step, index: number, { calls }: TaskHistory): TimelineEntry {
  const events = calls
    .filter(({ step }) => step === index)
    .map((call) => ({
      kind: 'tool',
      name: call.tool,
      outcome: call.status,
      at: call.createdAt.toISOString(),
      ms: call.ms,
      input: shown(call.args),
      output: shown(call.result && outputOf(call.result)),
      cause: shown(call.cause),
    }));
  return { kind: 'step', name: label, outcome: status, at: startedAt, ms, events };
}

function outputOf({ output, text }: Pick<ToolResult, 'output' | 'text'>): unknown {
  return output ?? text;
}
