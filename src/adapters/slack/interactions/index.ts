import type { App, BlockAction, ButtonAction, MessageShortcut, SlashCommand, ViewSubmitAction } from '@slack/bolt';
import type { WebClient } from '@slack/web-api';
import { RoleUnknown } from '../../../core/access/access.ts';
import { mayHaveCommitted } from '../../../core/database/transaction.ts';
import { Refusal } from '../../../core/errors.ts';
import type { Logger } from '../../../core/logger.ts';
import type { TaskService } from '../../../core/tasks/task-service.ts';
import type { Visitor } from '../../../core/types/person.ts';
import { withDeadline } from '../../../lib/async/deadline.ts';
import { messageOf } from '../../../lib/errors.ts';
import { fingerprint, newId } from '../../../lib/ids.ts';
import type { Installation } from '../api.ts';
import { MAKE_TODO_SHORTCUT } from '../manifest.ts';
import { FORM_CALLBACK } from '../modal.ts';
import { clickOrigin, saveClick } from './clicks.ts';
import { openShortcut, saveForm } from './forms.ts';
import { inBothLanguages, isProblem, type Problem, tell } from './problems.ts';

/** Leaves time, of Slack's 3 s, to say what went wrong. */
const SAVE_DEADLINE_MS = 2700;

class SaveIsSlow extends Error {}

export interface InteractionDependencies {
  tasks: TaskService;
  client: WebClient;
  installation: Installation;
  log: Logger;
}

/** Commands, buttons, shortcuts and modals. Each is saved first and acknowledged after. */
export class Interactions {
  readonly #deps: InteractionDependencies;
  readonly #unacknowledged = new Set<Promise<unknown>>();

  constructor(deps: InteractionDependencies) {
    this.#deps = deps;
  }

  listen(app: App): void {
    const deps = this.#deps;
    app.command(/.*/, async ({ command, ack }) => {
      const problem = await this.#saving(saveCommand(deps.tasks, this.#who({ id: command.user_id }), command));
      await (problem ? ack({ response_type: 'ephemeral', text: inBothLanguages(problem) }) : ack());
    });
    app.action<BlockAction<ButtonAction>>({ type: 'block_actions' }, async ({ body, action, ack }) => {
      const who = this.#who(body.user);
      const problem = await this.#saving(saveClick(deps, who, body, action));
      await ack();
      if (problem) await tell(deps, who, clickOrigin(body).responseUrl, problem, action.text?.text);
    });
    app.shortcut<MessageShortcut>(MAKE_TODO_SHORTCUT, async ({ shortcut, ack }) => {
      const who = this.#who(shortcut.user);
      const problem = await this.#saving(openShortcut(deps, who, shortcut));
      await ack();
      if (problem) await tell(deps, who, shortcut.response_url, problem);
    });
    app.view<ViewSubmitAction>(FORM_CALLBACK, async ({ body, ack }) => {
      const errors = await this.#saving(saveForm(deps.tasks, this.#who(body.user), body.view));
      if (!errors) return ack();
      // Shown as an error, so that the modal stays open with what was typed.
      const field = Object.keys(body.view.state.values)[0] ?? '';
      await ack({
        response_action: 'errors',
        errors: isProblem(errors) ? { [field]: inBothLanguages(errors) } : errors,
      });
    });
  }

  /** Resolves once nothing waits for its ack. */
  async settled(): Promise<void> {
    while (this.#unacknowledged.size > 0) await Promise.allSettled(this.#unacknowledged);
  }

  #who({ id: person, team_id: team }: { id: string; team_id?: string }): Visitor {
    const { workspace } = this.#deps.installation;
    return { workspace, person, ...(team && team !== workspace && { seemsOutside: true }) };
  }

  async #saving<T>(work: Promise<T>): Promise<T | Problem> {
    const saving = withDeadline(work, SAVE_DEADLINE_MS, () => new SaveIsSlow(`no answer in ${SAVE_DEADLINE_MS} ms`));
    this.#unacknowledged.add(saving);
    try {
      return await saving;
    } catch (error) {
      if (error instanceof Refusal) return error;
      if (error instanceof RoleUnknown) return new Refusal(error.message);
      this.#deps.log.error({ cause: messageOf(error) }, 'a command or click was not saved in time');
      return error instanceof SaveIsSlow || mayHaveCommitted(error) ? 'notConfirmed' : 'notSaved';
    } finally {
      this.#unacknowledged.delete(saving);
    }
  }
}

async function saveCommand(tasks: TaskService, who: Visitor, command: SlashCommand): Promise<null> {
  const { channel_id: channel, response_url: responseUrl } = command;
  await tasks.intake.submit({
    key: `command:${command.trigger_id ? fingerprint([command.trigger_id, command.user_id, command.text]) : newId()}`,
    ...who,
    origin: { via: 'command', channel, direct: channel.startsWith('D'), responseUrl },
    body: { kind: 'command', command: tasks.commandMeantBy(command.command), text: command.text ?? '' },
  });
  return null;
}
