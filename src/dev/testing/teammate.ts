import { buttonLabels, type FormValues, type Sandbox, type SandboxMessage, visibleText } from '../sandbox/index.ts';
import { until } from './until.ts';

/** A message, with the text that a person would read in it. */
export type Shown = SandboxMessage & { shows: string };

interface Where {
  channel?: string;
  threadTs?: string;
}

/** A person in the sandbox. What they do waits until Errand is idle, and gives the last message that it made or changed. */
export interface Teammate {
  id: string;
  /** Their DM with Errand, which is where they write by default. */
  dm: string;
  /** Errand's messages that they can see, oldest first. */
  sees(where?: Where): Shown[];
  /** All those that `act` made or changed. */
  answersTo(act: () => Promise<unknown>): Promise<Shown[]>;
  says(text: string, where?: Where): Promise<Shown>;
  replies(to: SandboxMessage, text: string): Promise<Shown>;
  /** A slash command. */
  runs(line: string, channel?: string): Promise<Shown>;
  clicks(message: SandboxMessage, label: string, nth?: number): Promise<Shown>;
  /** Presses the latest button with that label, and submits its form. If the form refuses the values, it throws with the errors. */
  fillsIn(label: string, values: FormValues): Promise<Shown>;
}

export function everything(messages: Shown[]): string {
  return messages.map(({ shows }) => shows).join('\n');
}

export function createTeammate(
  { slack, idle, logs }: { slack: Sandbox; idle(): Promise<void>; logs: string[] },
  user: string,
): Teammate {
  const dm = slack.dmChannel(user);
  const sees = (where: Where = {}): Shown[] =>
    slack
      .messages({ ...where, visibleTo: user, fromBot: true })
      .map((message) => ({ ...message, shows: visibleText(message) }));

  async function answersTo(act: () => Promise<unknown>): Promise<Shown[]> {
    const state = (message: Shown): string => `${message.channel}:${message.ts}:${message.edits}:${message.shows}`;
    const before = new Set(sees().map(state));
    await act();
    await idle();
    return sees().filter((message) => !before.has(state(message)));
  }

  async function answerTo(act: () => Promise<unknown>): Promise<Shown> {
    const last = (await answersTo(act)).at(-1);
    if (!last) throw new Error(`Errand did not answer. Its log:\n${logs.slice(-10).join('')}`);
    return last;
  }

  /** A click or a form that is turned down is answered after its ack, with no row to wait on. */
  async function answered(act: () => Promise<unknown>): Promise<void> {
    // Finding out who it was is no answer.
    const latestCall = (): unknown =>
      slack.calls.findLast(({ method }) => !/^(?:user|agents|conversations\.(?:members|info))/.test(method));
    const before = latestCall();
    await act();
    await until(() => latestCall() !== before, 'an answer to the click');
  }

  return {
    id: user,
    dm,
    sees,
    answersTo,
    says: (text, where = {}) => answerTo(() => slack.say({ user, channel: dm, text, ...where })),
    replies: (to, text) =>
      answerTo(() => slack.say({ user, channel: to.channel, threadTs: to.thread_ts ?? to.ts, text })),
    runs(line, channel = dm) {
      const [command = '', ...words] = line.split(' ');
      return answerTo(() => slack.command({ user, channel, command, text: words.join(' ') }));
    },
    clicks: (message, label, nth) => answerTo(() => answered(() => slack.click({ user, message, label, nth }))),
    async fillsIn(label, values) {
      const message = await until(
        () => sees().findLast((one) => buttonLabels(one).includes(label)),
        `a button "${label}"`,
      );
      await slack.click({ user, message, label });
      await until(() => slack.modal(user), 'a form');
      return answerTo(() =>
        answered(async () => {
          const form = slack.modal(user)?.id;
          await slack.submit({ user, values });
          const open = slack.modal(user);
          if (open && open.id === form)
            throw new Error(`The form was refused: ${Object.values(open.errors ?? {}).join(' ')}`);
        }),
      );
    },
  };
}
