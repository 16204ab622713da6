import type { BlockAction, ButtonAction } from '@slack/bolt';
import type { Visitor } from '../../../core/types/person.ts';
import type { Origin } from '../../../core/types/request.ts';
import { fingerprint } from '../../../lib/ids.ts';
import { decodeAction, decodeBlockId } from '../action-codec.ts';
import { type FormOpener, openChoice, openForm } from './forms.ts';
import type { Notice } from './problems.ts';

/** Returns what to tell the person, when the click itself shows nothing. */
export async function saveClick(
  deps: FormOpener,
  who: Visitor,
  body: BlockAction,
  button: ButtonAction,
): Promise<Notice | null> {
  const { tasks } = deps;
  const action = decodeAction(button.action_id, button.value ?? '');
  if (!action) return 'gone';
  const clicked = clickOrigin(body);
  if (action.kind === 'fill') return openChoice(deps, { ...who, origin: clicked }, action, body.trigger_id);
  if (!('name' in action)) {
    const outcome = await tasks.act(who, 'askId' in action ? { ...action, kind: 'answer' } : action);
    return outcome === 'ok' ? null : outcome;
  }
  const source = decodeBlockId(button.block_id);
  const isAnothers = source?.owner && source.owner !== who.person;
  if (isAnothers && !(action.kind === 'form' ? tasks.forms : tasks).anyoneMayClick(action.name)) return 'not_yours';
  const origin = { ...clicked, messageId: action.apart ? undefined : source?.messageId };
  if (action.kind === 'form') {
    // What is typed into a form is private, so its receipt must not replace a personal one that a channel can see.
    const inPublic = source?.owner && !origin.direct && origin.ts !== undefined;
    const request = { ...who, name: action.name, origin: inPublic ? clicked : origin };
    return openForm(deps, request, action.input, body.trigger_id);
  }
  const rendering = source && !action.apart ? button.block_id : [origin.channel, origin.ts, button.action_ts];
  const fresh = await tasks.intake.submit({
    key: `click:${fingerprint([who.person, rendering, button.value])}`,
    ...who,
    origin,
    body: { kind: 'run', workflow: action.name, input: action.input },
  });
  return fresh ? null : 'already';
}

export function clickOrigin(body: BlockAction): Origin {
  const channel: string | null = body.channel?.id ?? body.container?.channel_id ?? null;
  const message = body.container?.is_ephemeral ? undefined : body.message;
  return {
    via: 'click',
    channel,
    direct: channel === null || channel.startsWith('D'),
    ts: message?.ts,
    threadTs: message?.thread_ts,
    responseUrl: body.response_url || undefined,
  };
}
