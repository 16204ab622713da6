import { isGroup } from '../../../core/config/access.ts';
import type { Settings } from '../../../core/config/settings.ts';
import { createLogger } from '../../../core/logger.ts';
import { createClient } from '../../slack/api.ts';
import { tryEachKind } from '../../slack/trials/index.ts';
import { type Finding, fail, ok, warn } from './finding.ts';

/** Sends each kind of message to `member`, or else to the first admin. */
export async function* checkLive({ slack, admins, access }: Settings, member?: string): AsyncGenerator<Finding> {
  if (!slack) return yield fail('Live', 'No Slack variable is set.', 'Set SLACK_BOT_TOKEN, and run this again.');
  const person = member ?? [...admins, ...(access.roles.admin.people ?? [])].find((id) => !isGroup(id));
  if (!person || !/^[UW][A-Z\d]+$/.test(person)) {
    const detail = person ? `"${person}" is no member id.` : 'The config names no admin to write to.';
    return yield fail('Live', detail, 'Add admins: [YOUR_MEMBER_ID] to the config, or give --live YOUR_MEMBER_ID.');
  }
  const client = createClient(slack, createLogger('silent', []));
  for await (const { name, passed, optional, detail, fix } of tryEachKind(client, person)) {
    yield passed ? ok(`Live ${name}`, detail) : (optional ? warn : fail)(`Live ${name}`, detail, fix);
  }
}
