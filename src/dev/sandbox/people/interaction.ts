import type { Envelope } from '../delivery/envelope.ts';
import { APP } from '../identity.ts';
import { isRecord } from '../json.ts';
import type { Delivery } from '../model.ts';
import { SlackError } from '../slack-error.ts';
import { teamOf } from '../state/roster.ts';
import type { Wire } from '../wire.ts';
import type { Workspace } from '../workspace.ts';

/** Sends a click, a shortcut or a submission, with the fields that they all carry. */
export function interact(user: string, fields: Wire, workspace: Workspace): Promise<Delivery> {
  const person = workspace.roster.person(user);
  const payload = {
    api_app_id: APP.id,
    team: { id: APP.teamId, domain: APP.teamDomain },
    user: { id: user, username: person.name, name: person.name, team_id: teamOf(person) },
    enterprise: null,
    is_enterprise_install: false,
    trigger_id: workspace.triggers.issue(user),
    ...fields,
  };
  return sendOnce({ type: 'interactive', payload }, workspace);
}

export async function sendOnce(envelope: Envelope, { sender }: Workspace): Promise<Delivery> {
  const { noRetry: _, ...delivery } = await sender.send(envelope);
  return delivery;
}

/** Acts on an ack's payload. One that Slack would refuse is shown to the person, since the app can no longer be told. */
export function obeyAck(delivery: Delivery, obey: (payload: Wire) => void): Delivery {
  if (!delivery.acked) return delivery;
  try {
    obey(isRecord(delivery.response) ? delivery.response : {});
    return delivery;
  } catch (error) {
    if (!(error instanceof SlackError)) throw error;
    return { ...delivery, error: error.message };
  }
}
