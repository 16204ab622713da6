import { withButton } from '../../features/drafts/support.ts';
import { type Bot, everything, type Teammate, until } from '../../support/bot.ts';
import { comesToSee, hurry } from '../../support/refusals.ts';

/** What the test's current person does while Slack delays a message. */
export function delays(bot: () => Bot, person: () => Teammate) {
  const seen = (who = person()) => everything(who.sees({ channel: who.dm }));
  const click = (label: string) =>
    bot().slack.click({ user: person().id, message: withButton(person(), label), label });
  /** Moves the clock past a short wait, so that the card speaks of a delay. */
  async function toldOfDelay() {
    const waits = bot().db.selectFrom('tasks').select('checkpoint').where('person', '=', person().id);
    await until(
      async () => JSON.stringify(await waits.execute()).includes('"waitingFor":{"label"'),
      'the wait',
      10_000,
    );
    bot().setTime(new Date(bot().clock.now().getTime() + 3000).toISOString());
    await comesToSee(person(), 'Not delivered yet');
  }
  async function cancels() {
    if (!seen().includes('Not delivered yet')) await toldOfDelay();
    await bot().slack.click({
      user: person().id,
      message: await comesToSee(person(), 'Not delivered yet'),
      label: 'Cancel',
    });
    await comesToSee(person(), 'cancelled');
  }
  async function relents(until: string) {
    bot().slack.clearFaults();
    await hurry(bot(), () => seen().includes(until));
    await bot().idle();
  }

  return { seen, click, toldOfDelay, cancels, relents };
}
