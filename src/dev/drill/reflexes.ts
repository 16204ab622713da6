import { isDeepStrictEqual } from 'node:util';
import { messages } from '../../features/assistant/wording.ts';
import { buttonLabels, type SandboxMessage, visibleText } from '../sandbox/index.ts';
import type { Write } from './point.ts';

const WORDINGS = [messages('en'), messages('zh')];

/** A message of Errand's, as its reader sees it. */
export interface Seen {
  message: SandboxMessage;
  text: string;
  buttons: string[];
}

export const seen = (message: SandboxMessage): Seen => ({
  message,
  text: visibleText(message),
  buttons: buttonLabels(message),
});

export const version = ({ message }: Seen): string => `${message.ts}:${message.edits}`;

/** Copies of one message share it. */
export const outboxIdOf = ({ metadata }: SandboxMessage): unknown => metadata?.event_payload.id;

/** A post that got no answer can land after its second try, and shows until Errand removes it. */
export function isCopyOf(one: Seen, other: Seen): boolean {
  return (
    one.message.ts !== other.message.ts &&
    outboxIdOf(one.message) === outboxIdOf(other.message) &&
    one.text === other.text
  );
}

/** It repeats the card in a new message on purpose, since an edit notifies nobody. */
export function isEndingNotice({ message }: Seen): boolean {
  return /\.end\.\d+$/.test(String(outboxIdOf(message)));
}

/** The button that answers a question which a fault brought on, and which no script foresees. */
export function reflexTo({ text, buttons }: Seen, writes: Write[]): string | null {
  for (const { button, ask } of WORDINGS) {
    if (buttons.includes(button.itHappened)) return happened(text, writes) ? button.itHappened : button.retry;
    if (buttons.includes(button.retry)) return button.retry;
    const [staleOpening = ''] = ask.stale('\n').split('\n');
    if (buttons.includes(button.approve) && text.includes(staleOpening)) return button.approve;
  }
  return null;
}

/** The question shows the call's arguments, and the tool server's record has the truth. */
function happened(question: string, writes: Write[]): boolean {
  const shown = /^\{(?:\}|$.*?^\})/ms.exec(question)?.[0];
  return writes.some(({ idempotent, args: { confirm: _fromApproval, ...args } }) => {
    return !idempotent && shown !== undefined && isDeepStrictEqual(args, JSON.parse(shown));
  });
}

/** Errand has said that it did not take the request, and that it should be made again. */
export function asksForRepeat({ text }: Seen): boolean {
  return WORDINGS.some(({ click, agents, access }) => {
    const [, profileAwaited = ''] = access.profileAwaited('\n').split('\n');
    return [click.notSaved, agents.modelDown, profileAwaited].some((told) => text.includes(told));
  });
}

/** Such a notice opens with the button's label, and may come after the person has moved on. */
export function isAboutClick({ text }: Seen): boolean {
  return text.startsWith('“');
}

export function isUnconfirmed({ text }: Seen): boolean {
  return WORDINGS.some(({ click }) => text.includes(click.notConfirmed));
}

/** Word of an earlier click can come late, and does not show that a command arrived. */
export function mayAnswerCommand(shown: Seen): boolean {
  const isOfRepeat = WORDINGS.some(({ click }) => shown.text === click.already || shown.text === click.approved);
  return !isUnconfirmed(shown) && !isAboutClick(shown) && !isOfRepeat;
}

/** A card that is still at work, or a question that is still open. */
export function isUnderWay({ buttons }: Seen): boolean {
  return WORDINGS.some(({ button }) =>
    [button.cancel, button.reject, button.retry].some((label) => buttons.includes(label)),
  );
}
