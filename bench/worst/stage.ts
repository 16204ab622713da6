import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { PERSON_HEADER, readBotAddress } from '../../src/adapters/http/bot-address.ts';
import { type SandboxMessage, startSandbox, visibleText } from '../../src/dev/sandbox/index.ts';
import { freePort, startBot } from '../processes.ts';

const ANSWER_TIMEOUT_MS = 120_000;
const FAILED = /\bRetry\b|too much time|too much memory|Nothing was saved/;

export interface Reading {
  stallMs: number;
  /** The event loop's own share of the stall, which other work on the machine does not lengthen. */
  stallCpuMs: number;
  peakMb: number;
}

export type Stage = Awaited<ReturnType<typeof startStage>>;
export type Player = ReturnType<Stage['newPerson']>;

/** Measures `feed` as one row of the table. */
export type Measure = (name: string, feed: () => Promise<unknown>) => Promise<void>;
/** Inputs that one bot is fed in turn. */
export type Scene = (stage: Stage, measure: Measure) => Promise<void>;

/** A real bot process in the sandbox, with a folder for `files`, loopback for `web`, and the large server. */
export async function startStage(folder: string, databaseUrl: string) {
  const home = join(folder, 'home');
  const files = join(folder, 'files');
  mkdirSync(files, { recursive: true });
  const config = {
    files: { roots: [files] },
    web: { allow: ['127.0.0.1'], allowPrivate: ['127.0.0.1'] },
    mcpServers: { large: { command: process.execPath, args: [join(import.meta.dirname, 'large-server.ts')] } },
  };
  writeFileSync(join(folder, 'errand.yaml'), JSON.stringify(config));
  const slack = await startSandbox({ limits: false });
  const probePort = await freePort();
  const env = {
    SLACK_API_URL: slack.apiUrl,
    SLACK_BOT_TOKEN: slack.botToken,
    SLACK_APP_TOKEN: slack.appToken,
    DATABASE_URL: databaseUrl,
    ERRAND_HOME: home,
    ERRAND_REQUESTS_PER_MINUTE: '100000',
    NODE_OPTIONS: `--import ${new URL('probe.js', import.meta.url)}`,
    PROBE_PORT: String(probePort),
  };
  const bot = await startBot({ args: [join(import.meta.dirname, '../../bin/errand.js'), 'start'], env, cwd: folder });
  let people = 0;

  function asBot(path: string, init: RequestInit = {}): Promise<Response> {
    const { url, key } = readBotAddress(home) ?? {};
    return fetch(url + path, { ...init, headers: { authorization: `Bearer ${key}`, ...init.headers } });
  }

  function newPerson() {
    const user = `U0BENCH${++people}`;
    slack.addPerson({ id: user, name: `bench${people}`, tz: 'America/New_York', locale: 'en-US' });
    const channel = slack.dmChannel(user);
    const seen = (): SandboxMessage[] => slack.messages({ channel, visibleTo: user, fromBot: true });
    const stamp = ({ ts, edits }: SandboxMessage): string => `${ts}:${edits}`;

    /** The first message that `act` makes or changes so that it shows `answer`. */
    async function answerTo(act: () => Promise<unknown>, answer: RegExp): Promise<SandboxMessage> {
      const known = new Set(seen().map(stamp));
      let latest = '';
      await act();
      for (const began = performance.now(); performance.now() - began < ANSWER_TIMEOUT_MS; await sleep(50)) {
        for (const message of seen().filter((one) => !known.has(stamp(one)))) {
          known.add(stamp(message));
          latest = [visibleText(message), ...(message.files ?? []).map(({ name }) => name)].join('\n');
          if (answer.test(latest)) return message;
          if (FAILED.test(latest)) throw new Error(`It failed: ${latest.slice(0, 300)}`);
        }
      }
      throw new Error(`No answer showed ${answer}. The last was: ${latest.slice(0, 300)}`);
    }

    return {
      answerTo,
      says: (text: string, answer: RegExp) => answerTo(() => slack.say({ user, channel, text, raw: true }), answer),
      sends: (name: string, content: Buffer, text: string, answer: RegExp) =>
        answerTo(() => slack.say({ user, channel, text, files: [{ name, content }] }), answer),
      runs(line: string, answer: RegExp) {
        const [command = '', ...words] = line.split(' ');
        return answerTo(() => slack.command({ user, channel, command, text: words.join(' ') }), answer);
      },
      clicks: (message: SandboxMessage, label: string, answer: RegExp) =>
        answerTo(() => slack.click({ user, message, label }), answer),
      async calls(method: string, path: string, body?: object): Promise<Record<string, unknown>> {
        const headers = { [PERSON_HEADER]: user, 'content-type': 'application/json' };
        const response = await asBot(`/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
        if (response.status >= 500) throw new Error(`${path} was answered with ${response.status}.`);
        return (await response.json()) as Record<string, unknown>;
      },
    };
  }

  return {
    files,
    asBot,
    newPerson,
    /** The worst since the last reading. */
    read: async () => (await (await fetch(`http://127.0.0.1:${probePort}`)).json()) as Reading,
    async close(): Promise<void> {
      await bot.stop();
      await slack.close();
    },
  };
}
