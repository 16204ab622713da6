import { statSync } from 'node:fs';
import { z } from 'zod';
import { isService, serviceName } from '../../src/core/types/service-account.ts';
import type { Caller } from '../../src/core/types/tool.ts';
import { SetupError } from '../../src/lib/errors.ts';
import type { BuiltServer, ServerNeeds } from '../common/built-server.ts';
import { CommandFailure, createMcpServer, type McpServer, serveTool, type ToolCall } from '../common/mcp-server.ts';
import { commandLine, inputSchemaOf } from './arguments.ts';
import { CappedLog } from './capped-log.ts';
import type { CommandConfig, ShellConfig } from './contract/settings.ts';
import { runProcess } from './run-process.ts';

const REPORT_MS = 500;

const output = z.object({
  succeeded: z.boolean().describe('Whether the exit code was 0.'),
  exitCode: z.int().nullable(),
  signal: z.string().nullable().describe('The signal that ended it, if one did.'),
  timeoutSeconds: z.number().optional().describe('Its time limit, if it was ended for running past that.'),
  stdout: z.string(),
  stderr: z.string(),
  truncated: z.boolean().describe('Whether the middle of either is left out.'),
});

function createShellServer(config: ShellConfig): McpServer {
  if (process.platform === 'win32') throw new SetupError('shell: Windows has no process groups. Run Errand under WSL.');
  const server = createMcpServer('shell');
  for (const [name, entry] of Object.entries(config.commands)) {
    // Without PATH, a program that works in the terminal would not be found.
    const env = { PATH: process.env.PATH ?? '/usr/bin:/bin', ...config.env, ...entry.env };
    const command = { ...entry, folder: entry.folder ?? config.folder, env };
    if (!statSync(command.folder, { throwIfNoEntry: false })?.isDirectory()) {
      throw new SetupError(`shell: ${command.folder} is not a folder. Create it, or correct the path.`);
    }
    serveTool(server, name, {
      // The command line is not shown, as it may hold a secret from a variable.
      description: command.description ?? `Runs the configured command "${name}".`,
      risk: command.risk,
      idempotent: command.risk === 'read',
      input: inputSchemaOf(command),
      output,
      run: (args, caller, call) => run({ ...command, env: { ...env, ...variablesOf(caller) } }, args, call),
    });
  }
  return server;
}

function variablesOf(caller: Caller | null): Record<string, string> {
  if (!caller) return {};
  const { person, approvedBy = [], traceId } = caller;
  const requester = isService(person) ? `service:${serviceName(person)}` : person;
  return { ERRAND_REQUESTER: requester, ERRAND_APPROVERS: approvedBy.join(','), ERRAND_TASK_ID: traceId };
}

async function run(
  command: CommandConfig & { folder: string },
  args: Record<string, unknown>,
  call: ToolCall,
): Promise<z.output<typeof output>> {
  const words = commandLine(command, args);
  const streams = { stdout: new CappedLog(), stderr: new CappedLog() };
  // Both streams, in the order of arrival.
  const log = new CappedLog();
  let reported = 0;
  const reporting = setInterval(() => {
    if (log.length > reported) call.report(log.lastLines());
    reported = log.length;
  }, REPORT_MS);
  const timeout = AbortSignal.timeout(Math.ceil(command.timeoutSeconds * 1000));
  const { exitCode, signal, stopped } = await runProcess({
    words,
    folder: command.folder,
    env: command.env,
    signal: AbortSignal.any([call.signal, timeout]),
    onOutput: (stream, text) => {
      streams[stream].add(text);
      log.add(text);
    },
  }).finally(() => clearInterval(reporting));
  if (stopped && !timeout.aborted) throw new Error('The command was cancelled, and was ended.');

  const { stdout, stderr } = streams;
  const { timeoutSeconds, allowExitCodes } = command;
  const result = {
    // A command may answer the SIGTERM of a time-out by exiting with 0.
    succeeded: !stopped && exitCode === 0,
    exitCode: stopped ? null : exitCode,
    signal,
    ...(stopped && { timeoutSeconds }),
    stdout: stdout.text(),
    stderr: stderr.text(),
    truncated: stdout.truncated || stderr.truncated,
  };
  if (result.exitCode !== null && [0, ...allowExitCodes].includes(result.exitCode)) return result;
  const how = stopped
    ? `ran past its limit of ${timeoutSeconds} s and was ended`
    : `ended with ${signal ?? `exit code ${exitCode}`}`;
  throw new CommandFailure(`The command ${how}.\n${(stderr.length > 0 ? stderr : log).lastLines()}`.trimEnd(), result);
}

export function build({ config: { shell } }: ServerNeeds): BuiltServer | null {
  if (!shell) return null;
  const longest = Math.max(...Object.values(shell.commands).map((command) => command.timeoutSeconds));
  return { server: createShellServer(shell), timeoutSeconds: longest + 15 };
}
