import { type Choice, type Part, type PlanApproval, type Reader, shorten, type ToolHost } from '../../index.ts';
import type { Job } from './loop/job.ts';
import type { PlanStep } from './loop/plan.ts';
import { type Messages, messages } from './wording.ts';
import { writesOf } from './writes.ts';

export const EDIT = 'edit';
/** Slack's limit for a text field. */
const MAX_FIELD_LENGTH = 3000;

export function planApproval(
  { language }: Pick<Reader, 'language'>,
  host: ToolHost,
  { steps, assignment }: Job,
  { editable, editFailed }: { editable: boolean; editFailed: boolean },
): PlanApproval {
  const t = messages(language);
  const { plan } = t.agents;
  const parts: Part[] = [
    ...(editFailed ? [{ kind: 'text', text: plan.editFailed } as const] : []),
    { kind: 'text', text: plan.heading, strong: true },
    ...steps.flatMap((step, index) => stepParts(t, step, index, assignment.agent)),
    { kind: 'note', text: plan.scope },
  ];
  return {
    view: { summary: plan.heading, parts },
    calls: steps.flatMap(({ call }) => call ?? []),
    danger: steps.some((step) => writesOf(host, step).some(({ risk }) => risk === 'destructive')),
    others: editable ? [editChoice(t, steps)] : [],
  };
}

/** An exact call is shown whole, since approving the plan approves it. */
function stepParts(
  t: Messages,
  { title, input, output, tools, call, agent }: PlanStep,
  index: number,
  lead: string,
): Part[] {
  const { plan } = t.agents;
  const lines = [
    `${index + 1}. ${title}`,
    input && plan.needs(input),
    output && plan.gives(output),
    tools.length > 0 && plan.uses(tools.join(', ')),
    agent && agent !== lead && plan.by(agent),
  ];
  const text: Part = { kind: 'text', text: lines.filter(Boolean).join('\n') };
  return call ? [text, { kind: 'code', text: `${call.tool} ${JSON.stringify(call.args, null, 2)}` }] : [text];
}

function editChoice({ button, agents: { plan } }: Messages, steps: PlanStep[]): Choice {
  const each = Math.floor(MAX_FIELD_LENGTH / steps.length / 2);
  const lines = steps.map(({ title, call }, index) =>
    shorten(`${index + 1}. ${title}${call ? `: ${call.tool} ${JSON.stringify(call.args)}` : ''}`, each),
  );
  const field = { kind: 'text', name: 'steps', label: plan.editField, hint: plan.editHint, multiline: true } as const;
  const fields = [{ ...field, value: lines.join('\n'), maxLength: MAX_FIELD_LENGTH }];
  return {
    value: EDIT,
    label: button.edit,
    form: { title: plan.editTitle, submit: plan.editSubmit, close: button.cancel, fields },
  };
}
