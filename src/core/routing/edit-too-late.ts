import { isThing, type Start, type Verb } from '../types/subject.ts';
import type { TaskRecord } from '../types/task.ts';
import type { View } from '../types/view.ts';
import type { Messages } from '../wording/index.ts';
import { runButton } from '../wording/view-parts.ts';

const WAYS_BACK: Verb[] = ['undo', 'cancel', 'delete', 'forget'];

/** The answer to an edit of a request that has taken effect, and that no feature can correct. */
export interface EditTooLate {
  kind: 'edit_too_late';
  /** `receipt` is the Undo button of a change to a list. */
  wayBack?: (Start & { verb: Verb }) | 'receipt';
}

export function editTooLate({ checkpoint }: TaskRecord): EditTooLate {
  const about = checkpoint?.result?.about;
  if (!isThing(about)) return { kind: 'edit_too_late', wayBack: about?.change ? 'receipt' : undefined };
  const [wayBack] = WAYS_BACK.flatMap((verb) => (about.verbs[verb] ? { verb, ...about.verbs[verb] } : []));
  return { kind: 'edit_too_late', wayBack };
}

/** The button holds its whole request, since a typed "undo" would mean whatever came last in the thread. */
export function editTooLateView({ reply: { editTooLate: t }, followUps }: Messages, { wayBack }: EditTooLate): View {
  const summary = t.unchanged;
  if (!wayBack || wayBack === 'receipt')
    return { summary, parts: [{ kind: 'text', text: `${summary}\n${wayBack ? t.undoFirst : t.sendAnew}` }] };
  const word = followUps.verbs[wayBack.verb];
  const label = word.charAt(0).toUpperCase() + word.slice(1);
  const button = runButton(label, wayBack.workflow, wayBack.input as Record<string, unknown>);
  return {
    summary,
    parts: [
      { kind: 'text', text: `${summary}\n${t.pressFirst(label)}` },
      { kind: 'buttons', buttons: [button] },
    ],
  };
}
