import { APPROVE, type Question, REJECT } from '../types/ask.ts';
import type { Effect, ToolArguments, ToolCall } from '../types/tool.ts';
import { type Field, textView, type View } from '../types/view.ts';
import type { CallOptions, PlanApproval } from '../types/workflow.ts';
import type { Messages } from '../wording/index.ts';

function withArguments(text: string, args: ToolArguments): View {
  return {
    summary: text,
    parts: [
      { kind: 'text', text, strong: true },
      { kind: 'code', text: JSON.stringify(args, null, 2) },
    ],
  };
}

export function approvalQuestion(t: Messages, call: ToolCall, wording: CallOptions['approval']): Question {
  return planQuestion(t, wording ?? { view: withArguments(t.ask.runTool(call.tool), call.args) });
}

export function planQuestion(t: Messages, plan: Omit<PlanApproval, 'calls'>): Question {
  const others = (plan.others ?? []).filter(({ value }) => value !== APPROVE);
  return {
    view: plan.view,
    private: plan.private,
    shared: plan.shared,
    about: plan.about,
    choices: [
      { value: APPROVE, label: plan.approve ?? t.button.approve, style: plan.danger ? 'danger' : 'primary' },
      ...others,
      { value: REJECT, label: plan.reject ?? t.button.reject },
    ],
  };
}

export function staleQuestion(t: Messages, label: string): Question {
  return {
    view: textView(t.ask.stale(label)),
    choices: [
      { value: APPROVE, label: t.button.approve, style: 'primary' },
      { value: REJECT, label: t.button.reject },
    ],
  };
}

export function unknownOutcomeQuestion(t: Messages, effect: Effect): Question {
  return {
    view: withArguments(t.ask.unknownOutcome(effect.label), effect.args),
    choices: [
      { value: 'happened', label: t.button.itHappened },
      { value: 'retry', label: t.button.retry },
      { value: 'skip', label: t.button.skip },
    ],
  };
}

const MAX_REASON_LENGTH = 500;

/** Whoever turns down another's request can say why. */
export function withReasonForm(question: Question, { ask: t, button }: Messages): Question {
  const fields: Field[] = [
    {
      kind: 'text',
      name: 'reason',
      label: t.reason,
      hint: t.reasonHint,
      optional: true,
      multiline: true,
      maxLength: MAX_REASON_LENGTH,
    },
  ];
  const form = { title: button.reject, submit: button.reject, close: button.back, fields };
  return {
    ...question,
    choices: question.choices.map((choice) => (choice.value === REJECT ? { ...choice, form } : choice)),
  };
}
