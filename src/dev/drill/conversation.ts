import type { Delivery, Sandbox } from '../sandbox/index.ts';
import type { Order } from './point.ts';
import { isEndingNotice, type Seen, seen } from './reflexes.ts';
import { type Line, matcher, type Scenario } from './scenario.ts';
import type { Stage } from './stage/stage.ts';

/** A new person's DM with Errand: what they can see there, and do. */
export class Conversation {
  readonly person: string;
  /** A word that is theirs alone, for `{id}`. */
  readonly id: string;
  readonly #stage: Stage;
  readonly #slack: Sandbox;
  readonly #where: { user: string; channel: string };

  constructor(stage: Stage, number: number, { zone, locale, script, receipts }: Scenario) {
    this.person = `U0DRILL${number}`;
    // Consonants only, so that nothing in it can be read as a date, a number or a word.
    this.id = `zq${[...String(number).padStart(5, '0')].map((digit) => 'bcfgjklnpv'[Number(digit)]).join('')}`;
    stage.addPerson({ id: this.person, name: this.id, tz: zone, locale });
    for (const id of [...script.map(({ by }) => by), ...receipts.map((receipt) => receipt.in)]) {
      if (id && !id.startsWith('C')) stage.slack.addPerson({ id, name: id.toLowerCase(), tz: zone });
    }
    this.#stage = stage;
    this.#slack = stage.slack;
    this.#where = { user: this.person, channel: stage.slack.dmChannel(this.person) };
  }

  sees(): Seen[] {
    return this.#slack.messages({ channel: this.#where.channel, fromBot: true }).map(seen);
  }

  /** What says, with no button, that Errand is at work. */
  stillBusy(): string | null {
    const all = this.#slack.messages({ channel: this.#where.channel });
    if (all.some(({ stream }) => stream === 'in_progress')) return 'a message is still streaming';
    return all.some(({ agentStatus }) => agentStatus === 'processing') ? 'a thread still shows Errand at work' : null;
  }

  /** Errand's messages in a channel, or in its DM with someone else. */
  shownIn(place: string): Seen[] {
    const channel = place.startsWith('C') ? place : this.#slack.dmChannel(place);
    return this.#slack.messages({ channel, fromBot: true }).map(seen);
  }

  inboxOf(approver: string): Seen[] {
    return this.#stage.inboxOf(approver);
  }

  /** What an approver was sent about this person. */
  sentTo(approver: string): Seen[] {
    return this.inboxOf(approver).filter(({ text }) => text.includes(this.id));
  }

  matching(pattern: string, among: Seen[] = this.sees()): Seen[] {
    const wanted = matcher(pattern, this.id);
    return among.filter((each) => wanted.test(each.text) && !isEndingNotice(each));
  }

  latestThread(): string | undefined {
    const message = this.sees().findLast((each) => !each.message.ephemeralTo)?.message;
    return message?.thread_ts ?? message?.ts;
  }

  async say(typed: string, threadTs?: string, order: Order = 'go'): Promise<void> {
    const text = this.#personal(typed);
    const send = (): Promise<Delivery> => this.#slack.say({ ...this.#where, text, threadTs });
    const sending = order === 'late' ? this.#stage.delayEventsOf(send) : send();
    if (order === 'twice') this.repeatEvents();
    if (order === 'late') {
      // It is overtaken by the notice of a change to it, as after an unfurl, and by the person's next message.
      await this.#slack.edit({ channel: this.#where.channel, ts: this.#said().at(-1) ?? '', text });
      await this.#slack.say({ ...this.#where, text: 'thanks' });
    }
    await sending;
  }

  /** Slack delivers all that they have said once more, the latest first. */
  repeatEvents(): void {
    for (const ts of this.#said().reverse()) void this.#slack.redeliver(ts);
  }

  command(typed: string): Promise<Delivery> {
    const [, command = '', text = ''] = /^(\S+)\s*(.*)$/s.exec(this.#personal(typed)) ?? [];
    return this.#slack.command({ ...this.#where, command, text });
  }

  /** Tells whether Errand took the click, and the form that it opens if there is one to fill. */
  async press(
    { message }: Seen,
    label: string,
    { by: user = this.person, fill }: Partial<Line> = {},
  ): Promise<boolean> {
    const { acked } = await this.#slack.click({ user, message, label });
    if (!fill || !acked) return acked;
    if (!this.#slack.modal(user)) return !this.#offers(message, label);
    const submitted = await this.#slack.submit({ user, values: JSON.parse(this.#personal(JSON.stringify(fill))) });
    // A form whose acknowledgement came too late may have been taken all the same, and then its button is gone.
    const taken = submitted.acked ? !this.#slack.modal(user) : !this.#offers(message, label);
    await this.#slack.closeModal(user);
    return taken;
  }

  #offers({ channel, ts }: Seen['message'], label: string): boolean {
    return this.#slack.messages({ channel }).some((each) => each.ts === ts && seen(each).buttons.includes(label));
  }

  #said(): string[] {
    return this.#slack.messages({ channel: this.#where.channel, fromBot: false }).map(({ ts }) => ts);
  }

  #personal(text: string): string {
    return text.replaceAll('{id}', this.id);
  }
}
