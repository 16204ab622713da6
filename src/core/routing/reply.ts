import { Refusal } from '../errors.ts';
import type { Feature, HelpTopic } from '../features/define-feature.ts';
import { defineWorkflow } from '../tasks/define-workflow.ts';
import type { Start, Verb } from '../types/subject.ts';
import type { Part, View } from '../types/view.ts';
import type { Workflow } from '../types/workflow.ts';
import { shorten } from '../wording/format.ts';
import { localized, type Messages, messages } from '../wording/index.ts';
import { runButton } from '../wording/view-parts.ts';
import { type EditTooLate, editTooLateView } from './edit-too-late.ts';
import { helpView } from './help.ts';
import type { Match } from './rule.ts';

const NAME_LENGTH = 200;
/** A button's value holds 2,000 characters. */
const MAX_INPUT_LENGTH = 1800;

/** One thing that a request may have meant. */
export interface Option extends Start {
  name: string;
}

/** An answer that needs no tool. */
export type Reply =
  | { kind: 'help'; topic?: HelpTopic }
  | EditTooLate
  | { kind: 'cancelled'; name: string }
  | { kind: 'which_task'; tasks: { id: string; name: string }[] }
  | { kind: 'thanks' | 'left_alone' | 'edit_while_waiting' | 'still_waiting' }
  /** `parts` say why, or offer what the person may have meant. */
  | { kind: 'unknown'; parts?: Part[] }
  | { kind: 'unknown_command'; name: string }
  | { kind: 'refused'; why: string; parts?: Part[] }
  | { kind: 'too_long' | 'too_many'; limit: number }
  | { kind: 'cannot'; name: string; undo: boolean; verbs: Verb[] }
  /** `cannotUndo` names what was done last, where that is not among the options. Readings have no threads to reply in. */
  | { kind: 'which'; options: Option[]; cannotUndo?: string; areReadings?: boolean };

export function reply(input: Reply): Match {
  return { intent: input.kind, workflow: 'reply', input };
}

export function replyWorkflow(features: Feature[]): Workflow {
  return defineWorkflow<Reply>({
    name: 'reply',
    version: 1,
    title: localized((t) => t.reply.title),
    risk: 'read',
    significance: 'aside',
    access: 'everyone',
    start: 'answer',
    label: localized((t) => t.step.send),
    run(task, input) {
      const all = messages(task.language);
      const t = all.reply;
      switch (input.kind) {
        case 'help':
          return { view: helpView(features, task, input.topic) };
        case 'edit_too_late':
          return { view: editTooLateView(all, input) };
        case 'cancelled':
          return all.followUps.cancelled(shorten(input.name, NAME_LENGTH));
        case 'which_task':
          return { view: whichTask(all, input) };
        case 'thanks':
          return t.thanks;
        case 'left_alone':
          return all.task.nothingChanged;
        case 'which':
          return { view: which(all, input) };
        case 'unknown':
          return { view: { summary: t.unknown, parts: [{ kind: 'text', text: t.unknown }, ...(input.parts ?? [])] } };
        case 'refused':
          if (!input.parts) throw new Refusal(input.why);
          return { view: { summary: input.why, parts: [{ kind: 'text', text: input.why }, ...input.parts] } };
        case 'cannot':
          throw new Refusal(cannot(all, input));
        case 'unknown_command':
          throw new Refusal(t.unknownCommand(input.name));
        case 'edit_while_waiting':
          throw new Refusal(t.editWhileWaiting);
        case 'still_waiting':
          throw new Refusal(t.stillWaiting);
        case 'too_long':
          throw new Refusal(t.tooLong(input.limit));
        case 'too_many':
          throw new Refusal(t.tooMany(input.limit));
      }
    },
  });
}

function cannot({ followUps: t }: Messages, reply: Reply & { kind: 'cannot' }): string {
  const refusal = (reply.undo ? t.cannotUndo : t.cannot)(shorten(reply.name, NAME_LENGTH));
  return reply.verbs.length > 0 ? `${refusal}\n${t.canSay(reply.verbs.map((verb) => t.verbs[verb]))}` : refusal;
}

function whichTask({ followUps: t }: Messages, { tasks }: Reply & { kind: 'which_task' }): View {
  const summary = t.whichTask(tasks.length);
  const items = tasks.map(({ id, name }): Part => {
    const cancel = { label: t.cancelThis, action: { kind: 'cancel', taskId: id } } as const;
    return { kind: 'item', title: shorten(name, NAME_LENGTH), detail: t.notFinished, buttons: [cancel] };
  });
  return { summary, parts: [{ kind: 'text', text: summary }, ...items] };
}

/** Each button holds its whole request, so it means the same however late it is pressed. */
function which({ followUps: t }: Messages, { options, cannotUndo, areReadings }: Reply & { kind: 'which' }): View {
  const summary = t.which(options.length);
  const lines = [
    ...(cannotUndo ? [t.cannotUndo(shorten(cannotUndo, NAME_LENGTH))] : []),
    summary,
    ...options.map(({ name }) => `• ${shorten(name, NAME_LENGTH)}`),
  ];
  const buttons = options
    .filter(({ input }) => JSON.stringify(input).length <= MAX_INPUT_LENGTH)
    .map(({ name, workflow, input }) => runButton(name, workflow, input as Record<string, unknown>));
  const parts: Part[] = [
    { kind: 'text', text: lines.join('\n') },
    { kind: 'buttons', buttons },
  ];
  if (!areReadings) parts.push({ kind: 'note', text: t.orInThread });
  return { summary, parts };
}
