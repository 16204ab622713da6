import { createHash, randomBytes } from 'node:crypto';
import { newId } from '../../lib/ids.ts';
import { SealingKey } from '../../lib/sealing-key.ts';
import type { People } from '../access/people.ts';
import { saveMessages } from '../outbox/store.ts';
import type { Services } from '../services.ts';
import type { PendingLogin } from '../tools/mcp/oauth/login.ts';
import type { PersonalServer } from '../tools/mcp/personal-server.ts';
import { serverOfSignIn } from '../tools/sign-in.ts';
import { SIGN_IN } from '../types/ask.ts';
import type { Identity } from '../types/request.ts';
import { textView, type View } from '../types/view.ts';
import { messages } from '../wording/index.ts';
import { type ActionOutcome, changeTask } from './actions.ts';
import { answerAsk, obstacleTo } from './answers.ts';
import { asksVisibleTo, type StoredAsk } from './store/asks.ts';
import type { TaskStorage } from './store/storage.ts';
import { messageFor } from './task-messages.ts';

export const SIGN_IN_MINUTES = 10;

type Dependencies = Pick<Services, 'host' | 'publicUrl'> & { people: People };

const newSecret = (): string => randomBytes(24).toString('hex');
const hashOf = (...secrets: string[]): string => createHash('sha256').update(secrets.join(':')).digest('hex');

/**
 * Takes a person from the button of a waiting task, through a link in their DM and the server's own login, back to the
 * task. Each stage spends the secret of the one before, and any replica can serve any stage.
 */
export class SignIns {
  readonly #storage: TaskStorage;
  readonly #deps: Dependencies;

  constructor(storage: TaskStorage, deps: Dependencies) {
    this.#storage = storage;
    this.#deps = deps;
  }

  /** What the addresses of a server's sign-ins begin with. With one callback each, no server can pass for another. */
  baseOf(server: string): string {
    return `${this.#deps.publicUrl()}/oauth/${server}`;
  }

  /** The link stays out of the ask and the task, which others can read. */
  async sendLink({ workspace, person }: Identity, ask: StoredAsk): Promise<ActionOutcome> {
    const who = { workspace, person };
    const server = serverOfSignIn(ask);
    const personal = this.#deps.host.personal(server);
    const since = await personal?.signedInAt(person);
    // The config may have changed, or a replica may have died between a sign-in and the task's going on.
    if (!personal || (since && since > ask.createdAt)) return this.#goOn(who, ask);
    return changeTask(this.#storage, who, ask.taskId, `answer:${SIGN_IN}`, async (trx, task) => {
      const current = await trx.selectFrom('asks').selectAll().where('id', '=', ask.id).executeTakeFirstOrThrow();
      const obstacle = obstacleTo(current, task.person, who, this.#storage.clock.now());
      if (obstacle) return obstacle;
      const code = newSecret();
      const fresh = { hash: hashOf('link', code), sealed: null, expiresAt: this.#expiry() };
      await trx
        .insertInto('signIns')
        .values({ ...who, server, ...fresh })
        .onConflict((conflict) => conflict.columns(['workspace', 'person', 'server']).doUpdateSet(fresh))
        .execute();
      const t = messages(task.checkpoint.language).tools.signIn;
      const view: View = {
        summary: t.link(server),
        parts: [
          { kind: 'text', text: `${t.link(server)}: <${this.baseOf(server)}/start/${code}>` },
          { kind: 'note', text: t.terms(SIGN_IN_MINUTES) },
        ],
      };
      const id = `sign-in.${newId()}`;
      await saveMessages(trx, [{ ...messageFor(task, id, { kind: 'direct' }, view), lane: id }]);
      return 'ok';
    });
  }

  /** Whose link it is, by name. Null if it is no good. Looking does not spend it. */
  async holderOf(server: string, code: string): Promise<string | null> {
    if (!this.#personal(server)) return null;
    const who = await this.#storage.db
      .selectFrom('signIns')
      .select(['workspace', 'person'])
      .where((where) => where.and({ server, hash: hashOf('link', code) }))
      .where('expiresAt', '>', this.#storage.clock.now())
      .executeTakeFirst();
    return who ? `${(await this.#deps.people.peek(who))?.name ?? ''} (${who.person})`.trim() : null;
  }

  /** Spends the link. Returns where the browser must go, and the secret that it must come back with. */
  async begin(server: string, code: string): Promise<{ url: URL; browserSecret: string } | null> {
    const [state, browserSecret] = [newSecret(), newSecret()];
    const hash = hashOf('return', state, browserSecret);
    const personal = this.#personal(server);
    const row = personal && (await this.#advance(server, hashOf('link', code), hash));
    if (!personal || !row) return null;
    const { url, pending } = await personal.beginSignIn(row.person, `${this.baseOf(server)}/callback`, state);
    const sealed = new SealingKey(browserSecret).seal(pending, row.person);
    await this.#storage.db.updateTable('signIns').set({ sealed }).where('hash', '=', hash).execute();
    return { url, browserSecret };
  }

  /** Keeps the login, and lets the person's waiting tasks go on. False if no sign-in was begun in this browser. */
  async finish(server: string, answer: URLSearchParams, browserSecret: string): Promise<boolean> {
    const { db, clock } = this.#storage;
    const spent = hashOf(newSecret());
    const personal = this.#personal(server);
    if (!personal) return false;
    const row = await this.#advance(server, hashOf('return', answer.get('state') ?? '', browserSecret), spent);
    const pending = row?.sealed && new SealingKey(browserSecret).open<PendingLogin>(row.sealed, row.person);
    if (!row || !pending) return false;
    const grant = await personal.finishSignIn(pending, answer);
    // If the person has been erased meanwhile, the row is gone, and no login may be left behind.
    if (!(await db.deleteFrom('signIns').where('hash', '=', spent).returning('hash').executeTakeFirst())) return false;
    await personal.keepLogin(row.person, grant, clock.now());
    const who = { workspace: row.workspace, person: row.person };
    await this.#tellOfSignIn(who, server);
    const waiting = await asksVisibleTo(db, who)
      .where('asks.status', '=', 'pending')
      .where('asks.kind', '=', 'sign_in')
      .orderBy('asks.createdAt')
      .execute();
    for (const ask of waiting) if (serverOfSignIn(ask) === server) await this.#goOn(who, ask);
    return true;
  }

  /** A link works for whoever holds it, so its owner must hear that it was used. */
  async #tellOfSignIn(who: Identity, server: string): Promise<void> {
    const { language = 'en' } = (await this.#deps.people.peek(who)) ?? {};
    const id = `signed-in.${newId()}`;
    const view = textView(messages(language).tools.signIn.completed(server));
    await saveMessages(this.#storage.db, [
      { ...who, id, lane: id, taskId: null, address: { kind: 'direct' }, urgency: 'reply', view },
    ]);
  }

  /** `name` comes from an address, so it may be anything. */
  #personal(name: string): PersonalServer | undefined {
    const server = this.#deps.host.personal(name);
    return server?.name === name ? server : undefined;
  }

  #advance(server: string, from: string, to: string) {
    return this.#storage.db
      .updateTable('signIns')
      .set({ hash: to, expiresAt: this.#expiry() })
      .where((where) => where.and({ server, hash: from }))
      .where('expiresAt', '>', this.#storage.clock.now())
      .returning(['workspace', 'person', 'sealed'])
      .executeTakeFirst();
  }

  async #goOn(who: Identity, { id }: StoredAsk): Promise<ActionOutcome> {
    const { language = 'en' } = (await this.#deps.people.peek(who)) ?? {};
    return answerAsk(this.#storage, who, id, { choice: SIGN_IN, text: messages(language).tools.signIn.done });
  }

  #expiry(): Date {
    return new Date(this.#storage.clock.now().getTime() + SIGN_IN_MINUTES * 60_000);
  }
}
