import type { ShownCall, Step } from '../types/task.ts';
import type { Part } from '../types/view.ts';
import { formatDuration } from '../wording/format.ts';
import type { Messages } from '../wording/index.ts';

const QUICK_MS = 1000;
const COMPACT_STEPS = 8;
/** Each takes a block of a message's 50, so earlier calls are plain lines. */
const CALLS_WITH_DETAILS = 12;
const MARKS: Record<Step['status'] | ShownCall['status'], string> = {
  running: '⏳',
  waiting: '⏸️',
  done: '✓',
  failed: '❌',
  stopped: '⏹️',
  unknown: '❓',
};

export function finishedSteps(all: Step[], t: Messages): Part[] {
  const steps = merged(all);
  const total = steps.reduce((sum, step) => sum + step.ms, 0);
  const quick = total < QUICK_MS && steps.length <= COMPACT_STEPS && !steps.some((step) => step.calls?.length);
  return quick ? compactSteps(steps, total) : stepLines(steps, t);
}

export function compactSteps(all: Step[], totalMs?: number): Part[] {
  const marks = merged(all).map((step) => `${MARKS[step.status]} ${step.label}`);
  if (marks.length < 2) return [];
  return [
    { kind: 'note', text: [...marks, ...(totalMs === undefined ? [] : [formatDuration(totalMs)])].join('  ·  ') },
  ];
}

export function stepLines(all: Step[], t: Messages, ahead: string[] = []): Part[] {
  const parts: Part[] = [];
  const addLine = (line: string): void => {
    const last = parts.at(-1);
    if (last?.kind === 'text') last.text += `\n${line}`;
    else parts.push({ kind: 'text', text: line });
  };
  const detailed = new Set(all.flatMap((step) => step.calls ?? []).slice(-CALLS_WITH_DETAILS));
  for (const step of merged(all)) {
    addLine(timed(step.status, step.label, step.ms));
    for (const call of step.calls ?? []) {
      // A call still marked as running, in a step that is not, was cut off.
      const status = call.status === 'running' && step.status !== 'running' ? 'stopped' : call.status;
      const line = `↳ ${timed(status, `${call.tool} ${call.shortArgs}`.trim(), call.ms)}`;
      const action = { kind: 'run', name: 'tool.details', input: { call: call.id }, apart: true } as const;
      if (!detailed.has(call)) addLine(line);
      else parts.push({ kind: 'item', title: '', detail: line, buttons: [{ label: t.button.details, action }] });
      if (status === 'running' && call.progress) parts.push({ kind: 'code', text: call.progress });
    }
  }
  for (const label of ahead) addLine(`○ ${label}`);
  return parts;
}

function timed(status: keyof typeof MARKS, label: string, ms: number): string {
  return `${MARKS[status]} ${label}${status === 'done' || status === 'failed' ? `  ·  ${formatDuration(ms)}` : ''}`;
}

function merged(steps: Step[]): Step[] {
  const shown: Step[] = [];
  for (const step of steps) {
    const last = shown.at(-1);
    if (!last || !step.continues) shown.push({ ...step });
    else
      Object.assign(last, {
        status: step.status,
        ms: last.ms + step.ms,
        calls: [...(last.calls ?? []), ...(step.calls ?? [])],
      });
  }
  return shown;
}
