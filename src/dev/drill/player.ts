import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../lib/errors.ts';
import type { Conversation } from './conversation.ts';
import type { Order, Point, Witness, Write } from './point.ts';
import {
  asksForRepeat,
  isAboutClick,
  isCopyOf,
  isUnconfirmed,
  mayAnswerCommand,
  reflexTo,
  type Seen,
  version,
} from './reflexes.ts';
import type { Line } from './scenario.ts';

const POLL_MS = 200;
const AGAIN_MS = 1000;
/** A step that fails whatever is tried must not keep a run going for ever. */
const MAX_TROUBLES = 10;

export interface Surroundings {
  witness: Witness;
  signal: AbortSignal;
  patienceMs: number;
  /** For how long no fault has been under way, and no task has moved. */
  calmMs(): number;
  /** Resolves once the shared clock has been moved as the line asks. */
  passTime(line: Line): Promise<void>;
}

/** A click that no line of the script names. */
export interface Move extends Pick<Line, 'by' | 'fill'> {
  shown: Seen;
  label: string;
  /** Only a fault made it necessary. */
  isTrouble: boolean;
  onPress(): void;
}

/** Decides on every click while the person waits for a message, in place of their reflexes. */
export interface Guide {
  nextMove(own: Seen[]): Move | undefined;
}

/** Acts a script out, as a patient and truthful person would. */
export class Player {
  readonly pressed: string[] = [];
  /** Times that a fault made them answer a question or ask again. */
  troubles = 0;
  state: 'offstage' | 'playing' | 'waiting for the clock' | 'finished' = 'offstage';
  gaveUp: string | null = null;

  readonly #around: Surroundings;
  readonly #dm: Conversation;
  readonly #writes: Write[];
  readonly #guide: Guide | undefined;
  /** Versions of messages that they have acted on. */
  readonly #heeded = new Set<string>();
  readonly #pressedOn: Seen[] = [];
  #latest: { again(): Promise<unknown>; harmless: boolean } | null = null;
  #pressAgain: (() => Promise<void>) | undefined;

  /** `writes` is the tool servers' record, from which they answer "did it happen?". */
  constructor(around: Surroundings, dm: Conversation, writes: Write[], guide?: Guide) {
    this.#around = around;
    this.#dm = dm;
    this.#writes = writes;
    this.#guide = guide;
  }

  async play(script: Line[]): Promise<void> {
    this.state = 'playing';
    for (const [index, line] of script.entries()) {
      await this.#act(line).catch((error: unknown) => {
        this.gaveUp = `line ${index + 1} of the script: ${messageOf(error)}`;
      });
      if (this.gaveUp) break;
    }
    this.state = 'finished';
  }

  async #act(line: Line): Promise<unknown> {
    const { say, reply, see, click, times } = line;
    if (see) return this.#watchFor(`/${see}/`, (all) => this.#dm.matching(see, all)[times - 1]);
    if (click) return this.#click(click, line);
    if (reply) return this.#say(reply, this.#dm.latestThread());
    if (say) return say.startsWith('/') ? this.#command(say) : this.#say(say);
    this.state = 'waiting for the clock';
    await this.#around.passTime(line);
    this.state = 'playing';
  }

  #reach(kind: Point['kind'], name: string = kind): Promise<Order> {
    return this.#around.witness.reach({ person: this.#dm.person, kind, side: 'before', name });
  }

  async #say(text: string, threadTs?: string): Promise<void> {
    this.#latest = { again: () => this.#dm.say(text, threadTs), harmless: false };
    await this.#dm.say(text, threadTs, await this.#reach('message'));
  }

  /** Slack does not retry a command. One that may have arrived is typed again only once nothing has come of it. */
  async #command(text: string): Promise<void> {
    const answers = (): number => this.#dm.sees().filter(mayAnswerCommand).length;
    const type = async (): Promise<void> => {
      const before = answers();
      const sent = await this.#keepTrying(AGAIN_MS, async () => {
        const delivery = await this.#dm.command(text);
        return delivery.error !== 'not_connected' && delivery;
      });
      if (!sent) throw new Error('Errand never connected');
      if (sent.error === 'unknown_command') throw new Error('the commands are /todo and /errand');
      if (sent.acked && !sent.response) return;
      if (await this.#keepTrying(POLL_MS, () => answers() > before, this.#around.patienceMs / 3)) return;
      if (this.troubles++ < MAX_TROUBLES) await type();
    };
    this.#latest = { again: type, harmless: false };
    await this.#reach('command');
    await type();
  }

  async #click(label: string, line: Line): Promise<void> {
    const offers = (each: Seen): boolean =>
      each.buttons.includes(label) &&
      !this.#heeded.has(version(each)) &&
      !reflexTo(each, this.#writes) &&
      !this.#pressedOn.some((one) => isCopyOf(one, each));
    const found = await this.#watchFor(`a button "${label}"`, (own) =>
      (line.by ? this.#dm.sentTo(line.by) : own).findLast(offers),
    );
    await this.#make({ ...line, shown: found, label, isTrouble: false, onPress: () => this.pressed.push(label) });
  }

  async #make({ shown, label, by, fill, isTrouble, onPress }: Move): Promise<void> {
    if (isTrouble) this.troubles += 1;
    const order = isTrouble ? 'go' : await this.#reach('click', `click ${label}`);
    onPress();
    await Promise.all([
      this.#press(shown, label, { by, fill }),
      order === 'twice' && this.#dm.press(shown, label, { by }),
    ]);
  }

  async #press(shown: Seen, label: string, line?: Partial<Line>): Promise<void> {
    this.#heeded.add(version(shown));
    this.#pressedOn.push(shown);
    const again = async (): Promise<void> => {
      if (await this.#keepTrying(AGAIN_MS, () => this.#dm.press(shown, label, line))) return;
      throw new Error(`Errand never took the click on "${label}"`);
    };
    this.#latest = { again, harmless: true };
    this.#pressAgain = again;
    await again();
  }

  /** While they wait for a message, they deal with whatever a fault has Errand ask of them. */
  async #watchFor(what: string, look: (all: Seen[]) => Seen | undefined): Promise<Seen> {
    for (;;) {
      const next = await this.#keepTrying(POLL_MS, () => {
        const all = this.#dm.sees();
        const wanted = look(all);
        if (wanted) return { wanted };
        const move = this.#guide?.nextMove(all);
        if (move && (!move.isTrouble || this.troubles < MAX_TROUBLES)) return { move };
        const trouble = all.find((each) => this.#isTrouble(each));
        return trouble && { trouble };
      });
      if (!next) throw new Error(`waited in vain for ${what}`);
      if (next.wanted) return next.wanted;
      await (next.move ? this.#make(next.move) : this.#dealWith(next.trouble));
    }
  }

  #isTrouble(shown: Seen): boolean {
    if (this.troubles >= MAX_TROUBLES || this.#heeded.has(version(shown))) return false;
    return Boolean(this.#reflexTo(shown) || asksForRepeat(shown) || (isUnconfirmed(shown) && this.#latest?.harmless));
  }

  #reflexTo(shown: Seen): string | null {
    return this.#guide ? null : reflexTo(shown, this.#writes);
  }

  async #dealWith(trouble: Seen): Promise<void> {
    this.troubles += 1;
    this.#heeded.add(version(trouble));
    await sleep(AGAIN_MS, undefined, { signal: this.#around.signal });
    const label = this.#reflexTo(trouble);
    if (label) await this.#press(trouble, label);
    else await (isAboutClick(trouble) ? this.#pressAgain?.() : this.#latest?.again());
  }

  /** Null once their patience has run out, which it does only while all is calm. */
  async #keepTrying<T>(
    everyMs: number,
    attempt: () => T | false | undefined | Promise<T | false>,
    patienceMs: number = this.#around.patienceMs,
  ): Promise<T | null> {
    const { signal, calmMs } = this.#around;
    for (const since = Date.now(); Math.min(Date.now() - since, calmMs()) < patienceMs; ) {
      const result = await attempt();
      if (result) return result;
      await sleep(everyMs, undefined, { signal });
    }
    return null;
  }
}
