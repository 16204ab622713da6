import { z } from 'zod';
import {
  type Db,
  DOT,
  defineWorkflow,
  type Part,
  type Reader,
  Refusal,
  type Result,
  runButton,
  type Workflow,
  when,
} from '../../index.ts';
import { MAX_TOKEN_DAYS, TOKEN_SCOPES } from './scopes.ts';
import { hasExpired, listTokens, MAX_TOKENS, type NewToken, revokeToken, saveToken, type Token } from './store.ts';
import { localized, messages } from './wording.ts';

const SHOW = /^(|list|create|new|add)$/i;
const REVOKE = /^(?:revoke|delete|remove)\s+`?(\w+)`?$/i;

/** `/errand token`, and `/errand token revoke ID`. */
export function tokenCommand(db: Db): Workflow {
  return defineWorkflow<{ text: string }>({
    name: 'token',
    version: 1,
    command: 'token',
    title: localized((t) => t.tokens.title),
    risk: 'write',
    start: 'run',
    async run(task, { text }) {
      const t = messages(task.language).tokens;
      if (SHOW.test(text)) return drawTokens(db, task, t.about);
      const id = REVOKE.exec(text)?.[1];
      if (!id) throw new Refusal(t.usage);
      const revoked = await revokeToken(db, ownerOf(task), id.toLowerCase(), task.now);
      if (!revoked) throw new Refusal(t.notFound);
      return drawTokens(db, task, t.revoked(revoked.name));
    },
  });
}

/** It is given only the hash, since a task's input is stored. */
export function activateToken(db: Db): Workflow {
  return defineWorkflow<NewToken>({
    name: 'token.activate',
    version: 1,
    title: localized((t) => t.tokens.title),
    risk: 'write',
    input: z.object({
      hash: z.hash('sha256'),
      name: z.string(),
      scopes: z.array(z.enum(TOKEN_SCOPES)).optional(),
      days: z.number().positive().max(MAX_TOKEN_DAYS).nullable().optional(),
    }),
    start: 'save',
    label: localized((t) => t.tokens.create),
    async run(task, wanted) {
      const t = messages(task.language).tokens;
      // Or a token could make a stronger one, or one that outlasts it.
      if (task.origin.scopes) throw new Refusal(t.onlyByPerson);
      const token = await saveToken(db, { ...wanted, ...ownerOf(task) }, task.now);
      if (!token) throw new Refusal(t.tooMany(MAX_TOKENS));
      return drawTokens(db, task, t.saved(token.name));
    },
  });
}

export async function drawTokens(db: Db, reader: Reader, headline: string): Promise<Result> {
  const t = messages(reader.language).tokens;
  const at = (time: Date): string => when(reader, time.toISOString());
  const expiry = (token: Token): string => {
    if (!token.expiresAt) return t.neverExpires;
    return (hasExpired(token, reader.now) ? t.expired : t.expires)(at(token.expiresAt));
  };
  const facts = (token: Token): string[] => [
    token.id,
    t.scopes(token.scopes),
    expiry(token),
    t.created(at(token.createdAt)),
    token.lastUsedAt ? t.lastUsed(at(token.lastUsedAt)) : t.neverUsed,
  ];
  const items = (await listTokens(db, ownerOf(reader))).map(
    (token): Part => ({
      kind: 'item',
      title: token.name,
      detail: facts(token).join(DOT),
      buttons: [runButton(t.revoke, 'token', { text: `revoke ${token.id}` }, 'danger')],
    }),
  );
  const parts: Part[] = [
    { kind: 'text', text: headline },
    ...(items.length > 0 ? items : [{ kind: 'note', text: t.none } as const]),
    { kind: 'buttons', buttons: [{ label: t.create, action: { kind: 'form', name: 'token.create', input: {} } }] },
  ];
  return { view: { summary: headline, parts }, screen: { name: 'tokens', params: {} } };
}

function ownerOf({ person }: Reader): { workspace: string; person: string } {
  return { workspace: person.workspace, person: person.id };
}
