import type { SlashCommand } from '@slack/bolt';
import type { Desk } from '../../../core/tasks/task-service.ts';
import type { Visitor } from '../../../core/types/person.ts';
import { fingerprint, newId } from '../../../lib/ids.ts';

export async function saveCommand(desk: Desk, who: Visitor, command: SlashCommand): Promise<null> {
  const { channel_id: channel, response_url: responseUrl } = command;
  await desk.intake.submit({
    key: `command:${command.trigger_id ? fingerprint([command.trigger_id, command.user_id, command.text]) : newId()}`,
    ...who,
    origin: { via: 'command', channel, direct: channel.startsWith('D'), responseUrl },
    // A workspace where a name is taken may call them /todo-dev or /my-todo.
    body: {
      kind: 'command',
      command: command.command.includes('todo') ? 'todo' : 'errand',
      text: command.text ?? '',
    },
  });
  return null;
}
