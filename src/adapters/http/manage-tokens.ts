import { z } from 'zod';
import type { Config } from '../../core/config/config-file.ts';
import { storableText } from '../../core/database/json.ts';
import { Refusal } from '../../core/errors.ts';
import type { Services } from '../../core/services.ts';
import { isService, serviceName } from '../../core/types/service-account.ts';
import { MAX_TOKEN_DAYS, TOKEN_SCOPES } from '../../features/tokens/scopes.ts';
import {
  listTokens,
  MAX_TOKEN_NAME,
  MAX_TOKENS,
  revokeToken,
  saveToken,
  type Token,
} from '../../features/tokens/store.ts';
import { messageOf } from '../../lib/errors.ts';
import type { TokenCheck } from './authenticate.ts';

const person = z.string().regex(/^[UW]\w+$/, 'Name the person by their Slack member id, such as U012AB3CD.');
const NAME_LENGTH = `A token's name takes 1 to ${MAX_TOKEN_NAME} characters.`;
const SCOPES = `The scopes are ${TOKEN_SCOPES.join(', ')}.`;
const LIFETIME = `A token lasts up to ${MAX_TOKEN_DAYS} days, or for ever with "never".`;

const commandSchema = z.discriminatedUnion('action', [
  z.object({
    action: z.literal('create'),
    person,
    name: z.string().trim().min(1, NAME_LENGTH).max(MAX_TOKEN_NAME, NAME_LENGTH).transform(storableText),
    hash: z.hash('sha256'),
    scopes: z
      .array(z.enum(TOKEN_SCOPES, { error: ({ input }) => `There is no scope ${JSON.stringify(input)}. ${SCOPES}` }))
      .min(1, `Name at least one scope. ${SCOPES}`)
      .optional(),
    days: z.number(LIFETIME).positive(LIFETIME).max(MAX_TOKEN_DAYS, LIFETIME).nullable().optional(),
  }),
  z.object({ action: z.literal('list'), person: person.optional() }),
  z.object({ action: z.literal('revoke'), id: z.string().transform(storableText) }),
]);
export type TokenCommand = z.infer<typeof commandSchema>;

/** What `errand token` does, inside the running bot or with none. Returns the tokens that it concerned. */
export async function manageTokens(
  { db, clock, chat, workspace, config }: TokenCheck & Pick<Services, 'config'>,
  given: unknown,
): Promise<Token[]> {
  const { data: command, error } = commandSchema.safeParse(given);
  if (!command) throw new Refusal(error.issues[0]?.message);
  switch (command.action) {
    case 'list':
      return listTokens(db, { workspace, person: command.person });
    case 'revoke': {
      const token = await revokeToken(db, { workspace }, command.id, clock.now());
      if (!token) throw new Refusal('There is no token with that id. "errand token list" shows them.');
      return [token];
    }
    case 'create': {
      if (isService(command.person)) requireService(config(), command);
      else await requirePerson(chat, command.person);
      const token = await saveToken(db, { ...command, workspace }, clock.now());
      if (!token)
        throw new Refusal(`${command.person} has ${MAX_TOKENS} tokens, which is the limit. Revoke one first.`);
      return [token];
    }
  }
}

async function requirePerson(chat: TokenCheck['chat'], person: string): Promise<void> {
  const profile = await chat.profile(person).catch((error: unknown) => {
    throw new Refusal(`${messageOf(error)} No token was made. Try again in a minute.`);
  });
  if (!profile?.reachable) {
    throw new Refusal(`Slack knows no active person ${person}. Copy the member id from their profile.`);
  }
}

function requireService(
  { serviceAccounts }: Config,
  { person, scopes = [] }: { person: string; scopes?: string[] },
): void {
  const name = serviceName(person);
  if (!Object.hasOwn(serviceAccounts, name)) throw new Refusal(`The config has no "${name}" under serviceAccounts.`);
  const deciding = scopes.find((scope) => scope === 'approve' || scope === 'publish');
  if (deciding) throw new Refusal(`A service account never approves, so its token cannot have the scope ${deciding}.`);
}
