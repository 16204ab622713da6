import {
  defineWorkflow,
  Refusal,
  receiptOnDelivery,
  type Sent,
  type Services,
  type StepContext,
  type Workflow,
} from '../../index.ts';
import { endSessionsOf, issueLink, LINK_MINUTES } from './keys.ts';
import { localized, messages } from './wording.ts';

const OPEN = /^(?:|open|link|(?:log|sign) ?in|打开|登录)$/i;
const SIGN_OUT = /^(?:(?:sign|log)[ -]?out|退出)$/i;

export type LinkServices = Pick<Services, 'db' | 'clock' | 'access' | 'publicUrl'>;

/** `/errand console`, and `/errand console signout`. */
export function consoleLink({ db, clock, access, publicUrl }: LinkServices): Workflow {
  return defineWorkflow<{ run: { text?: string }; send: Sent }>({
    name: 'console',
    version: 1,
    command: 'console',
    title: localized((t) => t.console.title),
    risk: 'write',
    showsSecrets: true,
    start: 'run',
    states: {
      run: {
        label: localized((t) => t.console.title),
        async run(task, { text = '' }) {
          const t = messages(task.language).console;
          const who = { workspace: task.person.workspace, person: task.person.id };
          if (SIGN_OUT.test(text)) {
            await endSessionsOf(db, who);
            return { done: t.signedOut };
          }
          if (!OPEN.test(text)) throw new Refusal(t.usage);
          if (((await access.roleOf(who)) ?? 'guest') === 'guest') throw new Refusal(t.notForGuests);

          const link = `${browsable(publicUrl())}/console/enter/${await issueLink(db, who, clock.now())}`;
          // Not the task's result, which is kept with the task, where an admin can read it.
          const message = task.tell(who.person, {
            summary: t.link,
            parts: [
              { kind: 'text', text: `${t.open}: <${link}>` },
              { kind: 'note', text: t.terms(LINK_MINUTES) },
            ],
          });
          if (await isInOwnDm(db, task)) return { done: null };
          return { next: 'send', data: { message, receipt: t.sentDirect } };
        },
      },
      send: {
        ...receiptOnDelivery,
        async run(task, sent) {
          const receipt = await receiptOnDelivery.run(task, sent);
          return (await isInOwnDm(db, task)) ? { done: null } : receipt;
        },
      },
    },
  });
}

/**
 * There the link needs no receipt. A command may come from a DM with a colleague, and Errand knows its own once it has
 * written there.
 */
async function isInOwnDm(db: Services['db'], { origin, person }: StepContext): Promise<boolean> {
  if (!origin.direct || origin.via === 'api') return false;
  if (origin.via !== 'command') return true;
  const own = { workspace: person.workspace, id: person.id, directChannel: origin.channel };
  const found = await db
    .selectFrom('people')
    .select('id')
    .where((where) => where.and(own))
    .executeTakeFirst();
  return found !== undefined;
}

/** "Every interface" can be listened on, but not visited. */
function browsable(url: string): string {
  return url.replace('//0.0.0.0:', '//127.0.0.1:').replace('//[::]:', '//[::1]:');
}
