import { issueResponseUrl } from '../api/responses.ts';
import type { Block, Control, FormValues, View } from '../content/block-types.ts';
import { controlsOf, optionsOf } from '../content/controls.ts';
import { read } from '../content/visible-text.ts';
import type { Delivery, SandboxMessage } from '../model.ts';
import { type Wire, wireMessage, wireView } from '../wire.ts';
import type { Workspace } from '../workspace.ts';
import { stateOf, stateOfControl } from './form-state.ts';
import { interact } from './interaction.ts';

/** A message is taken as given, so a stale copy can be clicked again. */
export type ClickTarget = SandboxMessage | 'home' | 'modal';

export interface Click {
  user: string;
  message: ClickTarget;
  /** Of a button, or of an option in a menu. */
  label: string;
  /** Which of several with that label, counted from 0. */
  nth?: number;
}

export interface ControlUse {
  user: string;
  message: ClickTarget;
  blockId: string;
  actionId: string;
  value?: FormValues[string];
  /** What the modal's inputs hold at that moment. */
  values?: FormValues;
}

export function click({ user, message, label, nth = 0 }: Click, workspace: Workspace): Promise<Delivery> {
  const blocks = surfaceOf(user, message, workspace).blocks ?? [];
  const choices = blocks.filter((block) => block.type !== 'input').flatMap(choicesIn);
  const choice = choices.filter((each) => each.label === label)[nth];
  if (!choice) {
    const offered = choices.map((each) => `"${each.label}"`).join(', ') || 'nothing';
    throw new Error(`Cannot click "${label}"${nth > 0 ? ` at index ${nth}` : ''}: there is ${offered}.`);
  }
  return operate({ user, message, ...choice }, workspace);
}

export function operate(use: ControlUse, workspace: Workspace): Promise<Delivery> {
  const surface = surfaceOf(use.user, use.message, workspace);
  const block = surface.blocks?.find((each) => each.block_id === use.blockId);
  const control = block && controlsOf(block).find((each) => each.action_id === use.actionId);
  if (!control) throw new Error('That control is no longer there.');
  const action = {
    ...actionOf(control, use.value ?? null),
    block_id: use.blockId,
    action_id: use.actionId,
    action_ts: workspace.history.nextTs(),
  };
  const source = 'ts' in surface ? messageFields(use.user, surface, workspace) : viewFields(surface, use.values ?? {});
  return interact(use.user, { type: 'block_actions', actions: [action], ...source }, workspace);
}

function surfaceOf(user: string, target: ClickTarget, { views }: Workspace): SandboxMessage | View {
  if (typeof target !== 'string') {
    if ((target.ephemeralTo ?? user) !== user) throw new Error(`Only ${target.ephemeralTo} can see that message.`);
    return target;
  }
  const view = target === 'home' ? views.home(user) : views.modal(user);
  if (!view) throw new Error(`${user} has no ${target} view.`);
  return view;
}

function choicesIn(block: Block): { label: string; blockId: string; actionId: string; value?: string }[] {
  return controlsOf(block).flatMap((control) => {
    const ids = { blockId: block.block_id, actionId: control.action_id };
    if (control.type === 'button') return [{ ...ids, label: read(control.text) }];
    return optionsOf(control).map((option) => ({ ...ids, label: read(option.text), value: option.value }));
  });
}

function actionOf(control: Control, chosen: FormValues[string]): Wire {
  const { type, text, value, style, url } = control;
  if (type === 'feedback_buttons')
    return { type, value: chosen, text: optionsOf(control).find((thumb) => thumb.value === chosen)?.text };
  return type === 'button' ? { type, text, value, style, url } : stateOfControl(control, chosen);
}

function messageFields(user: string, message: SandboxMessage, workspace: Workspace): Wire {
  const { channel, ts, thread_ts } = message;
  const is_ephemeral = message.ephemeralTo !== undefined;
  return {
    container: { type: 'message', message_ts: ts, channel_id: channel, is_ephemeral, thread_ts },
    channel: { id: channel, name: workspace.roster.channel(channel).name },
    message: is_ephemeral ? undefined : wireMessage(message, workspace.baseUrl),
    state: { values: {} },
    response_url: issueResponseUrl({ user, channel, sourceTs: ts }, workspace),
  };
}

function viewFields(view: View, values: FormValues): Wire {
  return { container: { type: 'view', view_id: view.id }, view: wireView(view, stateOf(view.blocks, values)) };
}
