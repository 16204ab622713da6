import type { View } from '../content/block-types.ts';
import { acceptView } from '../content/validate.ts';
import { SlackError } from '../slack-error.ts';
import type { Grants } from '../state/grants.ts';
import { wireView } from '../wire.ts';
import { type Args, type Method, optional, required } from './arguments.ts';

const TRIGGER_ERRORS = { unknown: 'invalid_trigger_id', expired: 'expired_trigger_id', used: 'exchanged_trigger_id' };

export const viewMethods: Record<string, Method> = {
  'views.open': (args, { views, triggers }) => {
    const content = acceptView(args.view, 'modal');
    return { view: wireView(views.open(redeemTrigger(args, triggers), content)) };
  },

  'views.push': (args, { views, triggers }) => {
    const content = acceptView(args.view, 'modal');
    const user = redeemTrigger(args, triggers);
    if (!views.modal(user)) throw new SlackError('not_found');
    return { view: wireView(views.push(user, content)) };
  },

  'views.update': (args, { views }) => {
    const externalId = optional(args, 'external_id');
    const id = externalId ? undefined : required(args, 'view_id');
    const open = views.findModal((view) => (externalId ? view.external_id === externalId : view.id === id));
    if (!open) throw new SlackError('not_found');
    checkHash(args, open.view);
    return { view: wireView(views.update(open.user, open.view.id, acceptView(args.view, 'modal'))) };
  },

  'views.publish': (args, { views, roster }) => {
    const user = required(args, 'user_id');
    if (!roster.people.get(user)) throw new SlackError('invalid_arguments', ['[ERROR] no such user_id']);
    checkHash(args, views.home(user));
    return { view: wireView(views.publish(user, acceptView(args.view, 'home'))) };
  },
};

function redeemTrigger(args: Args, triggers: Grants<string>): string {
  const result = triggers.redeem(required(args, 'trigger_id'));
  if ('refusal' in result) throw new SlackError(TRIGGER_ERRORS[result.refusal]);
  return result.subject;
}

function checkHash(args: Args, current: View | undefined): void {
  const hash = optional(args, 'hash');
  if (hash && hash !== current?.hash) throw new SlackError('hash_conflict');
}
