import type { Subject } from './subject.ts';
import type { PlannedCall, ToolCall } from './tool.ts';
import type { Form, FormValues, View } from './view.ts';

export interface Choice {
  value: string;
  label: string;
  style?: 'primary' | 'danger';
  /** Its button opens this form, and only submitting that makes the choice. */
  form?: Form;
  /** Of an approval: it counts as `approve`, for the `parts` of its calls that its form leaves ticked. */
  approvesSome?: boolean;
}

/** The choice that calls the task off. */
export const REJECT = 'reject';
export const APPROVE = 'approve';
/** The choice that sends a link, and leaves its ask open until the person has signed in there. */
export const SIGN_IN = 'sign_in';

/** Who decides, where that is not simply the requester. */
export interface Deciders {
  /** Member ids, user groups, names such as `rota:oncall`, and channels, which stand for their members. */
  by: string[];
  /** If a second person must approve: the requester, and whoever has had the task since. */
  except?: string[];
  /** How many must approve. One by default. */
  count?: number;
}

export interface Question {
  view: View;
  choices: Choice[];
  /** A time typed in the thread answers it too, and becomes the `choice`. */
  acceptsTime?: boolean;
  /** Any reply in the thread answers it too, with the choice `text`. */
  acceptsText?: boolean;
  /** Any member of the channel may press the buttons in its view. Only its deciders answer it. */
  shared?: boolean;
  /** Of a hook's question: it asks what was meant and guards nothing, so a token needs no right to approve. */
  clarifies?: boolean;
  /** Set by Errand. Groups are looked up again at each click. */
  deciders?: Deciders;
  /** It shows personal data, so it is never asked in a channel. */
  private?: boolean;
  /** What replies in its thread are about, until the task has a result that says. */
  about?: Subject;
}

export interface Answer {
  choice: string;
  text: string | null;
  /** What was filled in, if the choice has a form. */
  values?: FormValues;
  by: string;
  /** All who approved, where several had to. `by` was the last. */
  approvedBy?: string[];
  /** Why it was rejected. */
  reason?: string;
}

/** An approval or a question that a task waits on. */
export interface Ask {
  id: string;
  taskId: string;
  step: number;
  /** Says which call or question of the task this is, so that a step run again finds its answer. */
  key: string;
  /** A `live` question comes from a server in the middle of a call, so its task goes on running. */
  kind: 'approval' | 'question' | 'unknown_outcome' | 'stale' | 'live' | 'sign_in';
  /** What an approval is bound to: one call, or those that a plan showed. */
  call: ToolCall | PlannedCall[] | null;
  question: Question;
  /** Those to whom it was sent. */
  deciders: string[];
  /** Who has approved so far, while it needs more. */
  approvedBy?: string[];
  status: 'pending' | 'answered' | 'expired' | 'void';
  answer: Answer | null;
}

export function approversOf({ by, approvedBy = [by] }: Answer): string[] {
  return approvedBy;
}

/** Who must approve something. With none of these, the requester does. */
export interface ApprovalRule {
  /** As in `Deciders`. */
  by?: string[];
  count?: number;
  /** The requester does not count. */
  secondPerson?: boolean;
}

/** The call as it was approved, or null if all of it was left out. */
export function asApproved(call: PlannedCall, { values }: Answer): PlannedCall | null {
  if (!values || !call.parts) return call;
  const ticked = Object.values(values).flat();
  const { ids, list } = call.parts;
  const kept = ids.map((id) => ticked.includes(id));
  if (!kept.includes(true)) return null;
  if (!list) return call;
  const items = (call.args[list] as unknown[]).filter((_item, index) => kept[index]);
  return { ...call, args: { ...call.args, [list]: items } };
}
