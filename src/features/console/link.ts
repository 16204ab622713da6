import { defineWorkflow, Refusal, receiptOnDelivery, type Sent, type Services, type Workflow } from '../../index.ts';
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
          if (task.origin.direct && task.origin.via !== 'api') return { done: null };
          return { next: 'send', data: { message, receipt: t.sentDirect } };
        },
      },
      send: receiptOnDelivery,
    },
  });
}

/** "Every interface" can be listened on, but not visited. */
function browsable(url: string): string {
  return url.replace('//0.0.0.0:', '//127.0.0.1:').replace('//[::]:', '//[::1]:');
}
