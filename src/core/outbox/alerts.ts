import { messageOf } from '../../lib/errors.ts';
import { fingerprint } from '../../lib/ids.ts';
import type { Language } from '../../lib/text/language.ts';
import { hideSecrets } from '../../lib/text/secrets.ts';
import type { People } from '../access/people.ts';
import type { AlertAdmins } from '../hooks/hook-runner.ts';
import type { Logger } from '../logger.ts';
import type { TaskStorage } from '../tasks/store/storage.ts';
import type { OutgoingMessage } from '../types/chat.ts';
import { textView } from '../types/view.ts';
import { messages } from '../wording/index.ts';
import { findMessage, saveMessages } from './store.ts';

const QUIET_MS = 10 * 60_000;

export interface AlertDependencies extends Pick<TaskStorage, 'db' | 'clock' | 'wakeOutbox'> {
  log: Logger;
  people: People;
  workspace: string;
  admins(): Promise<string[]>;
}

/** Tells each admin in a DM. Within ten minutes a `topic` has one DM, from all replicas together, which is edited. */
export type TellAdmins = (topic: string, words: (language: Language) => string) => Promise<void>;

export function createAlerts(deps: AlertDependencies): TellAdmins {
  const { db, clock, log, people, workspace } = deps;
  return async (topic, words) => {
    const period = Math.floor(clock.now().getTime() / QUIET_MS);
    const alertFor = async (person: string): Promise<OutgoingMessage> => {
      const id = `alert.${fingerprint([workspace, person, topic, period])}`;
      const view = textView(hideSecrets(words((await people.peek({ workspace, person }))?.language ?? 'en')));
      // Edits go by budget, so that a run of failures does not use up those that answers need.
      const urgency = (await findMessage(db, workspace, id)) ? 'progress' : 'reply';
      return { id, workspace, person, taskId: null, lane: id, address: { kind: 'direct' }, urgency, view };
    };
    try {
      await saveMessages(db, await Promise.all([...new Set(await deps.admins())].map(alertFor)));
      deps.wakeOutbox();
    } catch (error) {
      log.error({ cause: messageOf(error) }, 'the admins could not be alerted');
    }
  };
}

export function hookAlerts(tellAdmins: TellAdmins, log: Logger): AlertAdmins {
  return ({ hook, cause, context: { taskId } }) => {
    log.error({ hook, cause, taskId }, 'a system hook failed and its action was stopped');
    return tellAdmins(`hook:${hook}`, (language) => messages(language).task.adminAlert(hook, cause, taskId ?? '-'));
  };
}
