import { z } from 'zod';
import type { FormValues, View } from '../content/block-types.ts';
import { acceptView } from '../content/validate.ts';
import type { Delivery } from '../model.ts';
import { SlackError } from '../slack-error.ts';
import type { Views } from '../state/views.ts';
import { type Wire, wireView } from '../wire.ts';
import type { Workspace } from '../workspace.ts';
import { inputErrors, stateOf } from './form-state.ts';
import { interact, obeyAck } from './interaction.ts';

export interface Submission {
  user: string;
  /** By block id. An option is named by its value or its label; inputs left out keep their initial values. */
  values: FormValues;
}

export async function submit({ user, values }: Submission, workspace: Workspace): Promise<Delivery> {
  const { views } = workspace;
  const modal = views.modal(user);
  if (!modal?.submit) throw new Error(`${user} has no open modal with a submit button.`);
  const view = wireView(modal, stateOf(modal.blocks, values));
  const errors = inputErrors(modal.blocks, values);
  if (Object.keys(errors).length > 0) {
    views.showErrors(user, modal.id, errors);
    return { acked: false, error: 'invalid_input' };
  }
  const delivery = await interact(user, { type: 'view_submission', view, response_urls: [] }, workspace);
  return obeyAck(delivery, (ack) => applyResponseAction(ack, user, modal, views));
}

export async function closeModal(user: string, workspace: Workspace): Promise<void> {
  const modal = workspace.views.modal(user);
  if (!modal) return;
  workspace.views.close(user, modal.id);
  if (!modal.notify_on_close) return;
  await interact(user, { type: 'view_closed', view: wireView(modal), is_cleared: false }, workspace);
}

function applyResponseAction(ack: Wire, user: string, modal: View, views: Views): void {
  switch (ack.response_action) {
    case undefined:
      views.close(user, modal.id);
      break;
    case 'clear':
      views.clear(user);
      break;
    case 'update':
      views.update(user, modal.id, acceptView(ack.view, 'modal'));
      break;
    case 'push':
      views.push(user, acceptView(ack.view, 'modal'));
      break;
    case 'errors':
      views.showErrors(user, modal.id, acceptErrors(ack.errors, modal));
      break;
    default:
      throw new SlackError('invalid_response_action');
  }
}

function acceptErrors(input: unknown, modal: View): Record<string, string> {
  const errors = z.record(z.string(), z.string()).safeParse(input).data;
  const isInput = (id: string): boolean => modal.blocks.some((each) => each.type === 'input' && each.block_id === id);
  if (!errors || !Object.keys(errors).every(isInput)) {
    throw new SlackError('invalid_response_action', ['[ERROR] errors must be texts, keyed by the ids of input blocks']);
  }
  return errors;
}
