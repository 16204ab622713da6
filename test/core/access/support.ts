import type { Person } from '../../../src/dev/sandbox/index.ts';
import type { Bot, Teammate } from '../../support/bot.ts';

export const ADMIN = 'U0ADMIN';
export const NO_ACCESS = 'You do not have access to Errand.';

export function joins(bot: Bot, id: string, details: Partial<Person> = {}): Teammate {
  bot.slack.addPerson({ id, name: id.slice(2).toLowerCase(), tz: 'UTC', locale: 'en-US', ...details });
  return bot.person(id);
}

/** The person's entries, oldest first, each as "action subject" and its cause or outcome. */
export async function onRecord(bot: Bot, { id }: Teammate): Promise<string[]> {
  const entries = await bot.db.selectFrom('audit').selectAll().where('person', '=', id).orderBy('seq').execute();
  return entries.map(({ action, subject, detail }) =>
    `${action} ${subject} ${detail.by ?? detail.outcome ?? ''}`.trim(),
  );
}

export function callsOf(bot: Bot, method: string): number {
  return bot.slack.calls.filter((call) => call.method === method).length;
}

export function minutesOn(bot: Bot, minutes: number): string {
  return new Date(bot.clock.now().getTime() + minutes * 60_000).toISOString();
}
