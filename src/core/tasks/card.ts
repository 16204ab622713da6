import { hideSecrets } from '../../lib/text/secrets.ts';
import { APPROVE, type Ask, approversOf, REJECT } from '../types/ask.ts';
import { type Checkpoint, hasEnded, type TaskStatus, unvouchedTools } from '../types/task.ts';
import { type Effect, mayHaveChanged } from '../types/tool.ts';
import type { Button, Part, TASK_ACTIONS, View } from '../types/view.ts';
import { type Messages, messages } from '../wording/index.ts';
import { compactSteps, finishedSteps, stepLines } from './card-steps.ts';
import { answerView } from './conversation.ts';

/** The rows that a card is drawn from. */
export interface CardRows {
  taskId: string;
  status: TaskStatus;
  checkpoint: Checkpoint;
  effects: Effect[];
  /** The pending ask, when it is shown on the card. */
  inlineAsk?: Ask;
  /** Takes out what the card's readers must not see. Secrets alone, by default. */
  hide?(text: string): string;
}

/** A model may have written the labels of steps and writes, and no output hook sees them. */
function withSafeLabels({ hide = hideSecrets, ...rows }: CardRows): CardRows {
  const { checkpoint, effects } = rows;
  const safe = <Row extends { label: string }>(row: Row): Row => ({ ...row, label: hide(row.label) });
  const ahead = checkpoint.ahead?.map((label) => hide(label));
  const unmade = checkpoint.unmade && {
    ...checkpoint.unmade,
    labels: checkpoint.unmade.labels.map((label) => hide(label)),
  };
  return {
    ...rows,
    effects: effects.map(safe),
    checkpoint: { ...checkpoint, steps: checkpoint.steps.map(safe), ahead, unmade },
  };
}

export function drawCard(stored: CardRows): View {
  const rows = withSafeLabels(stored);
  const { status, checkpoint, inlineAsk } = rows;
  const t = messages(checkpoint.language);
  if (inlineAsk) {
    const asking = drawAsk(inlineAsk, t);
    return { ...asking, parts: [...notesOf(checkpoint), ...asking.parts, ...compactSteps(checkpoint.steps)] };
  }
  if (status === 'done' || (status === 'cancelled' && checkpoint.result)) return finished(checkpoint, t);
  if (status === 'queued' || status === 'running' || status === 'waiting') return underWay(rows, t);
  // A thread is read from top to bottom, so the failure is told only at its end.
  if (checkpoint.conversation && checkpoint.failureNotice) return workShown(checkpoint, t);
  return stopped(rows, t);
}

export function drawAsk({ id, question, status, answer }: Ask, t: Messages, requester?: string): View {
  const { view, choices } = question;
  if (status === 'pending') {
    const buttons = choices.map(
      ({ value, label, style, form }): Button => ({
        label,
        style,
        action: { kind: form ? 'fill' : 'answer', askId: id, choice: value },
      }),
    );
    return { ...view, parts: [...view.parts, { kind: 'buttons', buttons }] };
  }
  const chosen = answer?.text ?? choices.find((choice) => choice.value === answer?.choice)?.label;
  const people = answer ? approversOf(answer) : [];
  const by = people.join() === requester ? [] : people.map((id) => `<@${id}>`);
  const ticked = answer?.choice === APPROVE && answer.values && Object.values(answer.values).flat();
  const boxes = choices
    .find(({ approvesSome }) => approvesSome)
    ?.form?.fields.flatMap((field) => ('options' in field ? field.options : []));
  const leftOut = (boxes ?? []).filter(({ value }) => ticked && !ticked.includes(value)).map(({ label }) => label);
  const verdict = chosen
    ? [t.ask.answered(chosen), by.join(', '), answer?.reason, leftOut.length > 0 && t.ask.leftOut(leftOut)]
        .filter(Boolean)
        .join('  ·  ')
    : status === 'expired'
      ? t.ask.expired
      : t.ask.withdrawn;
  return { ...view, parts: [...view.parts, { kind: 'note', text: verdict }] };
}

/** A workflow's question can always be called off. */
export function withCancel(ask: Ask['question'], t: Messages): Ask['question'] {
  if (ask.choices.some((choice) => choice.value === REJECT)) return ask;
  return { ...ask, choices: [...ask.choices, { value: REJECT, label: t.button.cancel }] };
}

function notesOf({ notes }: Checkpoint): Part[] {
  return notes.map((text) => ({ kind: 'note', text }));
}

function finished(checkpoint: Checkpoint, t: Messages): View {
  const { result, steps, title, conversation } = checkpoint;
  const summary = result?.view.summary ?? t.task.finished(title);
  if (result && conversation?.answerOnCard) return answerView(result, checkpoint.notes);
  if (conversation) return workShown(checkpoint, t);
  const answer: Part[] = result?.view.parts ?? [{ kind: 'text', text: summary }];
  return {
    summary,
    parts: [...answer, ...notesOf(checkpoint), ...finishedSteps(steps, t)],
  };
}

function workShown({ title, steps }: Checkpoint, t: Messages): View {
  return { summary: title, parts: [{ kind: 'text', text: title, strong: true }, ...stepLines(steps, t)] };
}

function stateOf(waitingFor: Checkpoint['waitingFor'], t: Messages): string {
  if (!waitingFor) return t.task.working;
  if ('label' in waitingFor) return waitingFor.label;
  return waitingFor.onOthers ? t.task.waitingForApprover : t.task.waitingForAnswer;
}

function underWay(rows: CardRows, t: Messages): View {
  const { checkpoint } = rows;
  const { title, steps, ahead, waitingFor } = checkpoint;
  const state = stateOf(waitingFor, t);
  return {
    summary: `${title}: ${state}`,
    parts: [
      { kind: 'text', text: title, strong: true },
      ...stepLines(steps, t, ahead),
      ...notesOf(checkpoint),
      { kind: 'note', text: state },
      { kind: 'buttons', buttons: buttonsOf(rows, t) },
    ],
  };
}

function buttonsOf({ taskId, status, checkpoint: { fallback, transferable } }: CardRows, t: Messages): Button[] {
  const button = (label: string, kind: (typeof TASK_ACTIONS)[number], style?: Button['style']): Button => ({
    label,
    style,
    action: { kind, taskId },
  });
  return [
    ...(hasEnded(status) ? [] : [button(t.button.cancel, 'cancel')]),
    ...(status === 'failed' ? [button(t.button.retry, 'retry', 'primary')] : []),
    ...(fallback && hasEnded(status) ? [button(fallback.label, 'fall_back')] : []),
    ...(transferable && (status === 'waiting' || status === 'failed') ? [button(t.button.takeOver, 'take_over')] : []),
  ];
}

function stopped(rows: CardRows, t: Messages): View {
  const { status, checkpoint, effects } = rows;
  const offered = buttonsOf(rows, t);
  const buttons: Part[] = offered.length > 0 ? [{ kind: 'buttons', buttons: offered }] : [];
  const cause = checkpoint.cause ?? '';
  const writes = writesMade(effects, t);
  const unmade = writesNotMade(rows, t);
  if (status === 'declined')
    return { summary: cause, parts: [{ kind: 'text', text: cause }, ...writes, ...unmade, ...buttons] };

  const wording = status === 'failed' ? t.task.failed : status === 'expired' ? t.task.expired : t.task.cancelled;
  const headline = wording(checkpoint.title);
  const parts: Part[] = [{ kind: 'text', text: headline, strong: true }];
  // What follows the first line is a tool's own output, such as its stderr.
  const [why = '', ...output] = cause.split('\n');
  if (why) parts.push({ kind: 'text', text: why });
  if (output.join('').trim()) parts.push({ kind: 'code', text: output.join('\n') });
  parts.push(...writes);
  if (checkpoint.mayBeOut) parts.push({ kind: 'text', text: t.operations.delivery.mayBeOut });
  else if (writes.length === 0) parts.push({ kind: 'text', text: noWrites(unvouchedTools(checkpoint), t) });
  parts.push(...unmade, ...notesOf(checkpoint));
  if (status !== 'failed')
    return {
      summary: headline,
      parts: [
        ...parts,
        ...(checkpoint.steps.some((step) => step.calls)
          ? stepLines(checkpoint.steps, t)
          : compactSteps(checkpoint.steps)),
        ...buttons,
      ],
    };
  parts.push(...stepLines(checkpoint.steps, t), ...buttons);
  return { summary: `${headline} ${why}`, parts };
}

/** What a receipt says of a task that made no write. */
export function noWrites(unvouched: string[], t: Messages): string {
  return unvouched.length > 0 ? t.tools.onlyUnvouchedReads(unvouched.join(', ')) : t.task.nothingChanged;
}

/** The writes that may or may not have changed something, under a heading for each reason. */
export function uncertainWrites(effects: Effect[], t: Messages): string[] {
  const touched = effects.filter(mayHaveChanged);
  return [
    ...listing(t.task.maybeDone, touched, ['started', 'skipped']),
    ...listing(t.tools.failedMidway, touched, ['failed']),
  ];
}

function writesMade(effects: Effect[], t: Messages): Part[] {
  const lists = [...listing(t.task.alreadyDone, effects, ['done', 'assumed']), ...uncertainWrites(effects, t)];
  return lists.map((text) => ({ kind: 'text', text }));
}

function writesNotMade({ checkpoint: { unmade }, effects }: CardRows, t: Messages): Part[] {
  const left = [...(unmade?.labels ?? [])];
  // The step in which it stopped may have sent one of them.
  for (const effect of effects.filter(mayHaveChanged)) {
    const index = effect.step === unmade?.step ? left.indexOf(effect.label) : -1;
    if (index >= 0) left.splice(index, 1);
  }
  return left.length > 0
    ? [{ kind: 'text', text: [t.task.notDone, ...left.map((label) => `• ${label}`)].join('\n') }]
    : [];
}

function listing(heading: string, effects: Effect[], statuses: Effect['status'][]): string[] {
  const lines = effects.filter(({ status }) => statuses.includes(status)).map(({ label }) => `• ${label}`);
  // A write that was tried several times is named once.
  const named = statuses.includes('failed') ? [...new Set(lines)] : lines;
  return lines.length > 0 ? [[heading, ...named].join('\n')] : [];
}
