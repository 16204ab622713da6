import { cannot, type FollowUpReply, which } from '../../features/follow-ups/replies.ts';
import type { Language } from '../../features/todos/language/reading.ts';
import { Refusal } from '../errors.ts';
import type { Feature } from '../features/feature.ts';
import { defineWorkflow } from '../tasks/define-workflow.ts';
import type { Part, View } from '../types/view.ts';
import type { Workflow } from '../types/workflow.ts';
import { type Messages, messages, worded } from '../wording/index.ts';

/** A button's value holds 2,000 characters, and JSON may double a text's length. */
const MAX_OFFERED_LENGTH = 600;

export type Reply =
  | FollowUpReply
  | { kind: 'help' | 'thanks' | 'left_alone' | 'needs_channel' | 'edit_while_waiting' | 'still_waiting' }
  /** `modelProblem` is why the model gave no answer. Without it, no model is set. */
  | { kind: 'unknown'; text: string; modelProblem?: string }
  | { kind: 'unknown_command' | 'unknown_name'; name: string }
  | { kind: 'too_long' | 'too_many'; limit: number };

export function offerAsTodo({ button }: Messages, text: string): Part[] {
  const action = { kind: 'run', name: 'todo.add', input: { text } } as const;
  return text.length <= MAX_OFFERED_LENGTH ? [{ kind: 'buttons', buttons: [{ label: button.addAsTodo, action }] }] : [];
}

/** Help is Markdown, so that what there is to type stands out. */
function helpView(features: Feature[], language: Language): View {
  const { help } = messages(language).reply;
  const text = [help, ...features.flatMap((feature) => feature.help?.(language) ?? [])].join('\n');
  return { summary: text, parts: [{ kind: 'markdown', text }] };
}

/** Answers that need no tool. */
export function reply(features: Feature[]): Workflow {
  return defineWorkflow<{ answer: Reply }>({
    name: 'reply',
    version: 1,
    title: worded((t) => t.reply.title),
    risk: 'read',
    start: 'answer',
    states: {
      answer: {
        label: worded((t) => t.step.send),
        run(task, input) {
          const { reply: t, agents } = messages(task.language);
          switch (input.kind) {
            case 'help':
              return { done: { view: helpView(features, task.language) } };
            case 'thanks':
              return { done: t.thanks };
            case 'unknown': {
              const why = input.modelProblem ? `${input.modelProblem} ${agents.modelDown}` : agents.noModel;
              const said = [t.unknown, why].map((text): Part => ({ kind: 'text', text }));
              const parts = [...said, ...offerAsTodo(messages(task.language), input.text)];
              return { done: { view: { summary: t.unknown, parts } } };
            }
            case 'left_alone':
              return { done: messages(task.language).task.nothingChanged };
            case 'cannot':
              throw new Refusal(cannot(messages(task.language), input));
            case 'which':
              return { done: { view: which(messages(task.language), input) } };
            case 'unknown_command':
              throw new Refusal(t.unknownCommand(input.name));
            case 'unknown_name':
              throw new Refusal(t.unknownName(input.name));
            case 'needs_channel':
              throw new Refusal(t.needsChannel);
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
      },
    },
  });
}
