import type { Bot, Teammate } from '../../support/bot.ts';
import { everything } from '../../support/bot.ts';
import { handle, last } from '../todos/support.ts';

export const at = (person: Teammate): string => `@${handle(person)}`;

/** What the person is sent while somebody else acts. */
export async function hears(person: Teammate, act: () => Promise<unknown>): Promise<string> {
  return everything(await person.answersTo(act));
}

export async function accepted(bot: Bot, what: string): Promise<{ lead: Teammate; ann: Teammate }> {
  const [lead, ann] = [bot.newPerson(), bot.newPerson()];
  await lead.says(`ask ${at(ann)} to ${what}`);
  await ann.clicks(last(ann.sees()), 'Accept');
  return { lead, ann };
}

export function daysPass(bot: Bot, days: number): Promise<void> {
  return bot.travelTo(new Date(bot.clock.now().getTime() + days * 86_400_000 + 1000).toISOString());
}
