import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Sandbox } from '../../src/dev/sandbox/index.ts';
import { until } from './bot.ts';

/** The built command, which `npm test` brings up to date first. */
export const CLI = 'bin/errand.js';

export function slackEnv(slack: Sandbox) {
  return { SLACK_BOT_TOKEN: slack.botToken, SLACK_APP_TOKEN: slack.appToken, SLACK_API_URL: slack.apiUrl, PORT: '0' };
}

/** A real process with only the given environment. */
export function launch(args: string[], env: Record<string, string>, cwd?: string) {
  const child = spawn(process.execPath, args, { cwd, env: { PATH: process.env.PATH, ...env } });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk) => {
      output += chunk;
    });
  }
  const exited = once(child, 'close').then(([code, signal]) => signal ?? code);
  return {
    pid: child.pid,
    stdin: child.stdin,
    exited,
    output: () => output,
    async prints(pattern: RegExp) {
      const gone = () => child.exitCode !== null || child.signalCode !== null;
      await until(() => pattern.test(output) || gone(), `${pattern}`, 60_000);
      const match = output.match(pattern);
      if (!match) throw new Error(`The process ended without printing ${pattern}:\n${output}`);
      return match;
    },
    kill(signal: NodeJS.Signals) {
      child.kill(signal);
      return exited;
    },
  };
}
