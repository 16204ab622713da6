import {
  BY_PERSON,
  type Config,
  changeLock,
  type Db,
  defineWorkflow,
  describeLock,
  isAdmin,
  isService,
  lacksScope,
  liveLocks,
  matches,
  Refusal,
  readingContext,
  recordAudit,
  type Services,
  type StepContext,
  saveLock,
  shorten,
  textView,
  type Workflow,
} from '../../index.ts';
import { fillText } from '../../lib/text/placeholders.ts';
import { hideSecrets } from '../../lib/text/secrets.ts';
import { decodeSlackText } from '../../lib/text/slack-entities.ts';
import { readUntil } from '../../lib/time/until.ts';
import type { Runbook } from '../runbooks/definition.ts';
import { unlinked } from '../tools/language/as-typed.ts';
import { localized, messages } from './wording.ts';

const MAX_KEY_LENGTH = 100;
const MAX_REASON_LENGTH = 200;

type Needs = Pick<Services, 'db' | 'config'>;

function readKey(text: string, usage: string): { key: string; rest: string } {
  const [, typed = '', rest = ''] = /^(\S*)\s*([\s\S]*)$/.exec(unlinked(decodeSlackText(text)).trim()) ?? [];
  const key = typed
    .replace(/^([*_`"“])(.+)[*_`"”]$/, '$2')
    .replace(/[,:]$/, '')
    .toLowerCase();
  if (key === '' || key.length > MAX_KEY_LENGTH) throw new Refusal(usage);
  return { key, rest };
}

/** Whether any runbook or tool could take the key. A misspelt lock would stop nothing. */
function isInUse({ runbooks, tools }: Config, key: string): boolean {
  const fits = (lock: string | undefined, params: Runbook['params'] = {}): boolean => {
    const pattern = fillText(lock ?? '', (name) =>
      params[name]?.choices ? `@(${params[name].choices.join('|')})` : '?*',
    );
    return pattern !== '' && matches(key, pattern.toLowerCase());
  };
  return (
    runbooks.all.some(({ lock, params }) => fits(lock, params)) || Object.values(tools).some(({ lock }) => fits(lock))
  );
}

/** False if this task has done so before: a step that is run again must not undo a later order. */
function recordOnce(
  trx: Db,
  { id, person, now }: StepContext,
  action: 'locked' | 'unlocked',
  key: string,
  detail: Record<string, unknown>,
): Promise<boolean> {
  return recordAudit(trx, {
    id: `${action}:${id}`,
    workspace: person.workspace,
    person: person.id,
    at: now,
    action,
    subject: key,
    taskId: id,
    detail,
  });
}

export function lockWorkflows({ db, config }: Needs): Workflow[] {
  const common = { version: 1, audience: 'origin', significance: 'chore', retry: { attempts: 3 } } as const;
  return [
    defineWorkflow({
      ...common,
      name: 'lock.take',
      command: 'lock',
      title: localized((t) => t.team.lock.title),
      risk: 'write',
      async run(task, { text }) {
        const { person, now } = task;
        const t = messages(task.language).team.lock;
        const { key, rest } = readKey(text, t.usage);
        const end = readUntil(rest, readingContext(task));
        if ('unreadable' in end) throw new Refusal(t.badTime);
        const reason = shorten(
          hideSecrets(end.rest)
            .replace(/^[-–—:,\s]+/, '')
            .replace(/\s+/g, ' '),
          MAX_REASON_LENGTH,
        );
        const lock = {
          workspace: person.workspace,
          key,
          holder: BY_PERSON,
          person: person.id,
          taskId: null,
          granted: true,
          reason,
          since: now,
          until: end.until,
        };
        const running = await changeLock(db, { ...lock, now }, async (trx, live) => {
          const theirs = live.find(({ taskId, person: holder }) => taskId === null && holder !== person.id);
          if (theirs) throw new Refusal(describeLock(task, theirs));
          if (await recordOnce(trx, task, 'locked', key, { reason: reason || undefined })) await saveLock(trx, lock);
          return live.find(({ taskId, granted }) => taskId && granted);
        });
        const lines = [
          describeLock(task, { ...lock, title: null }),
          t.howToUnlock(key),
          running && t.runGoesOn(describeLock(task, running)),
          !isInUse(config(), key) && t.unused,
        ];
        return lines.filter(Boolean).join('\n');
      },
    }),
    defineWorkflow({
      ...common,
      name: 'lock.release',
      command: 'unlock',
      title: localized((t) => t.team.lock.unlockTitle),
      risk: 'write',
      run(task, { text }) {
        const { person, now } = task;
        const t = messages(task.language).team.lock;
        const { key } = readKey(text, t.usage);
        const where = { workspace: person.workspace, key };
        return changeLock(db, { ...where, now }, async (trx, live) => {
          const held = live.find(({ taskId }) => taskId === null);
          const [run] = live;
          if (!held && run) throw new Refusal(t.heldByRun(describeLock(task, run)));
          if (!held) return t.notLocked(key);
          if (held.person !== person.id && !isAdmin(person)) throw new Refusal(t.notYours(describeLock(task, held)));
          // It lets writes go ahead that somebody has held back.
          if (held.person !== person.id && lacksScope(task.origin.scopes, 'approve'))
            throw new Refusal(messages(task.language).access.lacksScope('approve'));
          if (
            await recordOnce(trx, task, 'unlocked', key, { owner: held.person === person.id ? undefined : held.person })
          ) {
            await trx
              .deleteFrom('heldLocks')
              .where((row) => row.and({ ...where, holder: BY_PERSON }))
              .execute();
          }
          if (held.person !== person.id && !isService(held.person))
            task.tell(held.person, textView(t.unlockedBy(key, `<@${person.id}>`)));
          return t.unlocked(key);
        });
      },
    }),
    defineWorkflow({
      ...common,
      name: 'lock.list',
      command: 'locks',
      title: localized((t) => t.team.lock.listTitle),
      risk: 'read',
      async run(task) {
        const t = messages(task.language).team.lock;
        const live = await liveLocks(db, task.person.workspace, task.now);
        const lines = live.map(
          (lock) => `• ${lock.granted ? describeLock(task, lock) : t.waits(lock.key, `<@${lock.person}>`)}`,
        );
        return lines.length > 0 ? lines.join('\n') : t.none;
      },
    }),
  ];
}
