import { type ChildProcess, fork } from 'node:child_process';
import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Config } from '../../../core/config/config-file.ts';
import { SetupError } from '../../../lib/errors.ts';
import type { Point, Witness, Write } from '../point.ts';

// `.ts` in the source, and `.js` in the build.
const ENTRY = fileURLToPath(new URL(`./bot-entry${extname(import.meta.url)}`, import.meta.url));
const KEPT_OUTPUT = 2000;

export type ToBot =
  | { type: 'start'; config: Config; offsetMs: number }
  | { type: 'clock'; offsetMs: number }
  | { type: 'go'; id: number }
  | { type: 'busy' | 'stop' };

export type FromBot =
  | { type: 'ready' }
  | { type: 'point'; id: number; point: Point }
  | { type: 'write'; write: Write }
  | { type: 'busy'; busy: boolean };

export interface BotSetting {
  env: NodeJS.ProcessEnv;
  config: Config;
  witness: Witness;
  log(text: string): void;
  /** A bot ended without being told to. */
  onCrash(error: Error): void;
}

/** One process of the bot. */
export class Bot {
  readonly ready: Promise<void>;
  readonly exited: Promise<void>;
  state: 'awake' | 'frozen' | 'ending' = 'awake';
  readonly #child: ChildProcess;
  #onBusy: (busy: boolean) => void = () => {};

  constructor({ env, config, witness, log, onCrash }: BotSetting, offsetMs: number) {
    const child = fork(ENTRY, { env, serialization: 'advanced', stdio: ['ignore', 'pipe', 'pipe', 'ipc'] });
    this.#child = child;
    let output = '';
    for (const stream of [child.stdout, child.stderr]) {
      stream?.setEncoding('utf8').on('data', (text: string) => {
        output = (output + text).slice(-KEPT_OUTPUT);
        log(text);
      });
    }
    const ready = Promise.withResolvers<void>();
    this.ready = ready.promise;
    this.exited = new Promise((resolve) => {
      child.on('close', (code, signal) => {
        const error = new SetupError(
          `The bot ended by itself (${signal ?? `code ${code}`}). It said:\n${output.trim()}`,
        );
        if (this.state !== 'ending') onCrash(error);
        this.state = 'ending';
        ready.reject(error);
        resolve();
      });
    });
    child.on('message', async (message: FromBot) => {
      if (message.type === 'ready') ready.resolve();
      if (message.type === 'write') witness.wrote(message.write);
      if (message.type === 'busy') this.#onBusy(message.busy);
      if (message.type !== 'point') return;
      await witness.reach(message.point);
      this.tell({ type: 'go', id: message.id });
    });
    this.tell({ type: 'start', config, offsetMs });
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  tell(message: ToBot): void {
    // The callback takes the error of a bot that has just been killed.
    this.#child.send(message, () => {});
  }

  /** Whether any task, timer or message is still under way, on any replica. */
  isBusy(): Promise<boolean> {
    return new Promise((resolve) => {
      this.#onBusy = resolve;
      this.tell({ type: 'busy' });
      void this.exited.then(() => resolve(true));
    });
  }

  freeze(): void {
    this.state = 'frozen';
    this.#child.kill('SIGSTOP');
  }

  /** It stays out of `Stage.awake`, since it is only woken to do what harm it can. */
  thaw(): void {
    this.#child.kill('SIGCONT');
  }

  stop(): Promise<void> {
    this.state = 'ending';
    this.tell({ type: 'stop' });
    return this.exited;
  }

  kill(): Promise<void> {
    this.state = 'ending';
    this.#child.kill('SIGKILL');
    return this.exited;
  }
}
