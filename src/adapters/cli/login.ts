import { type Command, InvalidArgumentError } from 'commander';
import type { ServerConfig } from '../../core/config/mcp-servers.ts';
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
  const [{ server, home }, { logIn }] = await Promise.all([
    findServer(name),
    import('../../core/tools/mcp/oauth/login.ts'),
  ]);
  const visit = (url: URL): void =>
    console.log(`Open this address in a browser. Everyone who uses Errand will act with this login.\n\n${url}\n`);
  const tools = await logIn(server, { home, port, visit });
  console.log(`Logged in to ${name}, which lists ${tools === 1 ? '1 tool' : `${tools} tools`}.`);
}

async function logout(name: string): Promise<void> {
  const [{ server, home }, { logOut }] = await Promise.all([
    findServer(name),
    import('../../core/tools/mcp/oauth/login.ts'),
  ]);
  await logOut(server, home);
  console.log(`No tokens of ${name} are kept now. A running Errand uses its last one until that expires.`);
}

async function findServer(name: string): Promise<{ server: ServerConfig; home: string }> {
  const [{ readSettings }, { secretsOfServers }] = await Promise.all([
    import('../../wiring/config.ts'),
    import('../../core/config/mcp-servers.ts'),
  ]);
  const { mcpServers, home } = readSettings(process.env);
  rememberSecrets(secretsOfServers(mcpServers));
  const server = mcpServers.find((entry) => entry.name === name);
  if (server) return { server, home };
  const known = mcpServers.map((entry) => entry.name).join(', ') || 'none';
  throw new SetupError(`There is no server "${name}" under mcpServers. The config file names ${known}.`);
}
