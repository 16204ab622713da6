import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { hasEnded, type TaskStatus } from '../../../core/types/task.ts';
import { accessEn } from '../../../core/wording/access.en.ts';
import { messageOf, SetupError } from '../../../lib/errors.ts';
import type { ApiTask } from '../../http/api/shapes.ts';
import { type ApiClient, ApiError } from './client.ts';
import { connect } from './connect.ts';
import { follow } from './follow.ts';
import { printable, printableJson, Screen } from './terminal.ts';

export const INTERRUPTED = 130;
export const EXIT_CODES: Record<TaskStatus, number> = {
  done: 0,
  failed: 1,
  declined: 2,
  queued: 3,
  running: 3,
  waiting: 3,
  cancelled: 4,
  expired: 4,
};

export interface AskOptions {
  task?: string;
  as?: string;
  key?: string;
  save?: string;
  json?: boolean;
}

/** Returns the exit code. */
export async function ask(given: string, options: AskOptions): Promise<number> {
  const text = given === '-' ? await standardInput() : given;
  if (Boolean(text.trim()) === Boolean(options.task)) {
    throw new SetupError('Give either a request, as in: errand ask "show my to-dos", or --task ID.');
  }
  const client = await connect(process.env, options.as);
  const screen = new Screen();
  const interrupt = new AbortController();
  process.once('SIGINT', () => interrupt.abort());
  // A reader such as "head" may have seen enough.
  process.stdout.on('error', () => {});

  const first = await (options.task ? client.read(options.task) : client.ask(text, options.key));
  const again = `errand ask --task ${first.id}${options.as ? ` --as ${options.as}` : ''}`;
  const canPrompt = process.stdin.isTTY && process.stderr.isTTY && !options.json;
  let task = await follow({ client, screen, canPrompt, interrupted: interrupt.signal }, first)
    .catch((error: unknown) => {
      throw error instanceof ApiError ? new SetupError(`${error.message}\nThe task is saved: ${again}`) : error;
    })
    .finally(() => screen.showStatus(''));
  // Ctrl-C calls off what this command began. A task that it only followed goes on.
  if (interrupt.signal.aborted && !options.task && !hasEnded(task.status)) {
    task = await client.cancel(task.id).catch(() => client.read(task.id));
  }

  if (options.json) console.log(printableJson(task));
  else if (task.view) (task.status === 'done' ? console.log : console.error)(printable(task.view.text));
  if (!hasEnded(task.status)) screen.print(`${whatItWaitsFor(task)}\n  ${again}`);
  if (options.save) await saveFiles(client, screen, task, options.save);
  else if (task.files.length > 0) {
    screen.print(`To save ${task.files.map(({ name }) => name).join(', ')}:\n  ${again} --save .`);
  }
  return interrupt.signal.aborted && task.status !== 'done' ? INTERRUPTED : EXIT_CODES[task.status];
}

async function standardInput(): Promise<string> {
  const { decodeText } = await import('../../../lib/text/decode-text.ts');
  const decoded = decodeText(await buffer(process.stdin));
  if (decoded.kind !== 'text') throw new SetupError('Standard input is not text.');
  return decoded.text;
}

function whatItWaitsFor({ approval, resumesAt }: ApiTask): string {
  if (approval?.canDecide) return 'It waits for your answer. Give it in your Slack DM, or at a terminal with:';
  const [scope] = approval?.missingScopes ?? [];
  if (scope) return `It waits for your answer. ${accessEn.lacksScope(scope)} To see how it stands:`;
  if (approval)
    return `It waits for ${approval.deciders.join(' or ') || 'a member of its channel'} to decide. To see how it stands:`;
  return `It goes on ${resumesAt ? `at ${resumesAt}` : 'by itself'}. To see how it stands:`;
}

async function saveFiles(client: ApiClient, screen: Screen, task: ApiTask, folder: string): Promise<void> {
  for (const file of task.files) {
    // A tool may have chosen the name, so it can neither leave the folder, hide, nor replace a file.
    const path = join(folder, file.name.replace(/^\.|[/\\:\p{Cc}]/gu, '_'));
    const content = await client.download(task.id, file);
    await mkdir(folder, { recursive: true })
      .then(() => writeFile(path, content, { flag: 'wx' }))
      .catch((error: unknown) => {
        throw new SetupError(printable(`${path} was not saved (${messageOf(error)}).`));
      });
    screen.print(`Saved ${path}`);
  }
}
