import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { ErrorCode, isJSONRPCRequest, type JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { messageOf, SetupError } from '../../lib/errors.ts';
import { dataFolder } from './data-folder.ts';
import { botIn, fetchFromBot } from './running-bot.ts';

const PATH = '/mcp/todos';

interface Bridge {
  token: string | undefined;
  /** The bot's address, where it is not on this machine. */
  url: string | undefined;
  home: string;
}

/** Passes each message on standard input to `/mcp/todos`, which keeps no session, so the bot may restart meanwhile. */
export async function bridgeTodos({ token, url, home }: Bridge): Promise<void> {
  if (!token || !/^\w+$/.test(token)) {
    throw new SetupError('Set ERRAND_TOKEN to a personal token, from /errand token in Slack or "errand token create".');
  }
  if (url && !/^https?:$/.test(URL.parse(url)?.protocol ?? '')) {
    throw new SetupError('ERRAND_URL is not a usable address. Write it like https://errand.example.com.');
  }
  const headers = {
    authorization: `Bearer ${token}`,
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
  };
  const post = async (base: string, message: JSONRPCMessage): Promise<string> =>
    (await fetchFromBot(base + PATH, { method: 'POST', headers, body: JSON.stringify(message) })).text();

  /** A host passes no Slack setting, so the token decides between the real bot and the sandbox's. */
  async function locate(): Promise<string> {
    const folders = [home, dataFolder({ home, slack: null })];
    const bases = url
      ? [url.replace(/\/*(mcp\/todos\/?)?$/, '')]
      : (await Promise.all(folders.map(botIn))).flatMap((bot) => bot?.url ?? []);
    let problem: unknown = new SetupError(
      `No Errand is running on ${home}. Start it, or set ERRAND_HOME or ERRAND_URL.`,
    );
    for (const base of bases) {
      try {
        await post(base, { jsonrpc: '2.0', id: 0, method: 'ping' });
        return base;
      } catch (error) {
        problem = error;
      }
    }
    throw problem;
  }

  const first = await locate();
  const stdio = new StdioServerTransport();
  stdio.onmessage = async (message): Promise<void> => {
    try {
      const answer = await post(url ? first : await locate(), message);
      if (answer) await stdio.send(JSON.parse(answer));
    } catch (error) {
      if (!isJSONRPCRequest(message)) return;
      const problem = { code: ErrorCode.InternalError, message: messageOf(error) };
      await stdio.send({ jsonrpc: '2.0', id: message.id, error: problem });
    }
  };
  process.stdout.on('error', () => process.exit(0));
  await stdio.start();
}
