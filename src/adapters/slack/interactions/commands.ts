import type { SlashCommand } from '@slack/bolt';
import type { TaskService } from '../../../core/tasks/task-service.ts';
import type { Visitor } from '../../../core/types/person.ts';
import { fingerprint, newId } from '../../../lib/ids.ts';

export async function saveCommand(tasks: TaskService, who: Visitor, command: SlashCommand): Promise<null> {
  const { channel_id: channel, response_url: responseUrl } = command;
  await tasks.intake.submit({
    key: `command:${command.trigger_id ? fingerprint([command.trigger_id, command.user_id, command.text]) : newId()}`,
    ...who,
    origin: { via: 'command', channel, direct: channel.startsWith('D'), responseUrl },
    body: { kind: 'command', command: tasks.commandMeantBy(command.command), text: command.text ?? '' },
  });
  return null;
}
