import type { Command } from 'commander';
import { isService, serviceId, serviceName } from '../../core/types/service-account.ts';
import { DEFAULT_SCOPES, DEFAULT_TOKEN_DAYS, type TokenScope } from '../../features/tokens/scopes.ts';
import { SetupError } from '../../lib/errors.ts';
import { hashOf } from '../../lib/ids.ts';
import type { TokenCommand } from '../http/manage-tokens.ts';
import type { ShownToken } from './token-access.ts';

const SCOPES_HELP = `
Scopes:
  read     read tasks, approvals and drafts at /api/v1
  ask      make requests, answer their questions, cancel them, and edit drafts
  todos    use /mcp/todos
  metrics  read /metrics, if its owner is an admin
  approve  decide approvals, and retry what was approved
  publish  publish drafts, and vouch for their figures

Without --scopes a token gets ${DEFAULT_SCOPES.join(', ')}. With it, only those named;
ask, approve and publish bring read with them.`;

const UNITS_A_DAY: Record<string, number> = { '': 1, d: 1, h: 24, m: 1440, s: 86_400 };

interface CreateFlags {
  name: string;
  scopes?: TokenScope[];
  expires: string;
}

export function registerToken(program: Command): void {
  const token = program.command('token').description('create, list and revoke personal tokens');
  token
    .command('create [person]', { isDefault: true })
    .description('print a new token for the person with this Slack member id, or for service:NAME')
    .option('--name <name>', 'what it is for', 'Command line')
    .option('--scopes <scopes>', 'what it may do, such as ask,approve', (given, earlier: string[] = []) => [
      ...earlier,
      ...(given.toLowerCase().match(/[^\s,]+/g) ?? []),
    ])
    .option('--expires <time>', 'how long it lasts, such as 30d, 12h or 15m, or never', `${DEFAULT_TOKEN_DAYS}d`)
    .addHelpText('after', SCOPES_HELP)
    .action(create);
  token
    .command('list [person]')
    .description("list everyone's tokens, or one person's")
    .option('--json', 'print JSON')
    .action(async (person: string | undefined, { json }: { json?: boolean }) => {
      const tokens = await run({ action: 'list', person: person && idOf(person) });
      console.log(json ? JSON.stringify(tokens) : tableOf(tokens));
    });
  token
    .command('revoke <id>')
    .description('end a token at once')
    .action(async (id: string) => {
      for (const { name, person } of await run({ action: 'revoke', id }))
        console.log(`Revoked "${name}" of ${person}.`);
    });
}

async function run(command: TokenCommand): Promise<ShownToken[]> {
  return (await import('./token-access.ts')).runTokenCommand(command);
}

/** The secret goes to standard output alone, so that a script can take it. It never reaches the bot. */
async function create(person: string | undefined, { name, scopes, expires }: CreateFlags): Promise<void> {
  if (!person) {
    throw new SetupError(
      'Say whose token it is: errand token create U012AB3CD (in the sandbox, U0NEWYORK). There are also "list" and "revoke".',
    );
  }
  const { newSecret } = await import('../../features/tokens/store.ts');
  const secret = newSecret();
  const [token] = await run({
    action: 'create',
    person: idOf(person),
    name,
    hash: hashOf(secret),
    scopes,
    days: daysIn(expires),
  });
  const terms = `Scopes: ${token?.scopes.join(', ')}. Expires: ${minute(token?.expiresAt ?? null)}.`;
  console.error(`Created the token ${token?.id} for ${person}. ${terms} Copy it now: it is never shown again.`);
  console.log(secret);
}

function idOf(owner: string): string {
  return owner.replace(/^service:(.+)$/, (_whole, name: string) => serviceId(name));
}

/** Null is for ever. */
function daysIn(lifetime: string): number | null {
  if (lifetime === 'never') return null;
  const [, amount, unit = ''] = /^(\d+)([dhms]?)$/.exec(lifetime) ?? [];
  if (!Number(amount)) throw new SetupError('--expires takes a time such as 30d, 12h or 15m, or never.');
  return Number(amount) / (UNITS_A_DAY[unit] ?? 1);
}

function minute(time: string | null): string {
  return time ? `${time.slice(0, 16)}Z` : 'never';
}

function tableOf(tokens: ShownToken[]): string {
  if (tokens.length === 0) return 'There are no tokens.';
  const rows = tokens.map(({ id, person, createdAt, lastUsedAt, expiresAt, scopes, name }) => [
    id,
    isService(person) ? `service:${serviceName(person)}` : person,
    scopes.join(),
    minute(expiresAt),
    minute(createdAt),
    minute(lastUsedAt),
    // People choose these names, and a terminal obeys control characters.
    name.replace(/\p{Cc}/gu, ' '),
  ]);
  const table = [['ID', 'PERSON', 'SCOPES', 'EXPIRES', 'CREATED', 'LAST USED', 'NAME'], ...rows];
  const widthOf = (at: number): number => Math.max(...table.map((row) => row[at]?.length ?? 0));
  const widths = table[0]?.map((_title, at) => widthOf(at)) ?? [];
  return table
    .map((row) =>
      row
        .map((cell, at) => cell.padEnd(widths[at] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
