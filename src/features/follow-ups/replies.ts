import type { Start, Verb } from '../../core/types/subject.ts';
import type { Part, View } from '../../core/types/view.ts';
import { shorten } from '../../core/wording/format.ts';
import type { Messages } from '../../core/wording/index.ts';
import { runButton } from '../../core/wording/view-parts.ts';

const NAME_LENGTH = 200;
/** A button's value holds 2,000 characters. */
const MAX_INPUT_LENGTH = 1800;

/** One thing that a request may have meant. */
export interface Option extends Start {
  name: string;
}

export type FollowUpReply =
  | { kind: 'cannot'; name: string; undo: boolean; verbs: Verb[] }
  /** `cannotUndo` names what was done last, where that is not among the options. */
  | { kind: 'which'; options: Option[]; cannotUndo?: string };

export function cannot({ followUps: t }: Messages, reply: FollowUpReply & { kind: 'cannot' }): string {
  const refusal = (reply.undo ? t.cannotUndo : t.cannot)(shorten(reply.name, NAME_LENGTH));
  return reply.verbs.length > 0 ? `${refusal}\n${t.canSay(reply.verbs.map((verb) => t.verbs[verb]))}` : refusal;
}

/** Each button holds its whole request, so it means the same however late it is pressed. */
export function which({ followUps: t }: Messages, { options, cannotUndo }: FollowUpReply & { kind: 'which' }): View {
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
    { kind: 'note', text: t.orInThread },
  ];
  return { summary, parts };
}
