import { type Bot, type Teammate, until } from './bot.ts';

/** Slack answers the method with this error, until the faults are cleared. */
export function refuse(bot: Bot, method: string, error: string, more: { times?: number; channel?: string } = {}) {
  bot.slack.fail({ method, kind: 'error', error, times: 999, ...more });
}

/** Sends a slash command, and waits for no answer. */
export function types(bot: Bot, who: Teammate, line: string, channel = who.dm) {
  const [command = '', ...words] = line.split(' ');
  return bot.slack.command({ user: who.id, channel, command, text: words.join(' ') });
}

export function comesToSee(who: Teammate, text: string) {
  return until(() => who.sees().find((message) => message.shows.includes(text)), text);
}

/** Ends each back-off of the outbox, until `done`. */
export function hurry(bot: Bot, done: () => unknown) {
  return until(async () => {
    await bot.db
      .updateTable('outbox')
      .set({ dueAt: new Date(0) })
      .where('dueAt', 'is not', null)
      .execute();
    return done();
  });
}
