import { type Command, InvalidArgumentError } from 'commander';
import type { ServerConfig } from '../../core/config/mcp-servers.ts';
import type { Settings } from '../../core/config/settings.ts';
import { SetupError } from '../../lib/errors.ts';
import { rememberSecrets } from '../../lib/text/secrets.ts';

export function registerLogin(program: Command): void {
  program
    .command('login')
    .description('log in to an MCP server that uses OAuth')
    .argument('<server>', 'its name under mcpServers')
    .option('--port <port>', 'the port on 127.0.0.1 that the browser comes back to', readPort)
    .action(login);
  program
    .command('logout')
    .description("delete an MCP server's OAuth tokens")
    .argument('<server>', 'its name under mcpServers')
    .action(logout);
}

function readPort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('Use a number from 0 to 65535.');
}

async function login(name: string, { port }: { port?: number }): Promise<void> {
  const [{ server, settings }, { logIn }, { withLogins }, { signsPeopleIn }] = await Promise.all([
    findServer(name),
    import('../../core/tools/mcp/oauth/login.ts'),
    import('./logins.ts'),
    import('../../core/config/mcp-servers.ts'),
  ]);
  const who = signsPeopleIn(server) ? 'Service accounts' : 'Everyone who uses Errand';
  const visit = (url: URL): void =>
    console.log(`Open this address in a browser. ${who} will act with this login.\n\n${url}\n`);
  await withLogins(settings, { setUp: true }, async (logins, place) => {
    const tools = await logIn(server, { logins, port, visit });
    console.log(`Logged in to ${name}, which lists ${tools === 1 ? '1 tool' : `${tools} tools`}.`);
    console.log(`The login is kept in ${place}.`);
  });
}

async function logout(name: string): Promise<void> {
  const [{ server, settings }, { logOut }, { withLogins }] = await Promise.all([
    findServer(name),
    import('../../core/tools/mcp/oauth/login.ts'),
    import('./logins.ts'),
  ]);
  await withLogins(settings, { certain: true }, (logins) => logOut(server, logins));
  console.log(`No shared login to ${name} is kept now.`);
}

async function findServer(name: string): Promise<{ server: ServerConfig; settings: Settings }> {
  const [{ readSettings }, { secretsOfServers }, { serverName }] = await Promise.all([
    import('../../wiring/config.ts'),
    import('../../core/config/mcp-servers.ts'),
    import('../../core/config/other-hosts.ts'),
  ]);
  const settings = readSettings(process.env);
  const { mcpServers } = settings;
  rememberSecrets(secretsOfServers(mcpServers));
  const server = mcpServers.find((entry) => entry.name === serverName(name));
  if (server) return { server, settings };
  const known = mcpServers.map((entry) => entry.name).join(', ') || 'none';
  throw new SetupError(`There is no server "${name}" under mcpServers. The config file names ${known}.`);
}
