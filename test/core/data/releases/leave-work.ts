// What scripts/make-release-fixtures.ts has people ask for, on Monday 2026-10-19. The tests beside this file finish it.
import { readFileSync } from 'node:fs';
import { everything, TEAM, type Teammate, until } from '../../../support/bot.ts';
import type { ModelServer } from '../../../support/model-server.ts';
import type { ReleaseBot } from '../release-bot.ts';
import { ANN, BOB, CY, DEE, offering, presses, reportAlert, reportBuild, signsIn } from './workplace.ts';

async function expectIn(answer: Promise<string | { shows: string }>, words: string): Promise<void> {
  const given = await answer;
  const text = typeof given === 'string' ? given : given.shows;
  if (!text.includes(words)) throw new Error(`Expected "${words}", and Errand said:\n${text}`);
}

const hears = async (person: Teammate, act: () => Promise<unknown>) => everything(await person.answersTo(act));

export function addTeam({ slack }: ReleaseBot): void {
  const team = [ANN, BOB, CY, DEE];
  for (const id of team) slack.addPerson({ id, name: id.slice(2).toLowerCase(), tz: 'UTC', locale: 'en-US' });
  slack.addChannel({ id: TEAM, name: 'team', members: ['U0NEWYORK', ...team], botIsMember: true });
}

export async function leaveOwnWork(bot: ReleaseBot): Promise<void> {
  await expectIn(bot.says('add buy oat milk'), 'oat milk');
  await expectIn(bot.says('remind me to call the vendor tomorrow at 3pm'), 'call the vendor');
  await expectIn(bot.says('remember that my baseline is DeepFM'), 'DeepFM');
  await expectIn(bot.runs('schedule every day at 9 tool tickets.find {"title": "nightly"}'), 'nightly');
  await expectIn(bot.says('weekly report'), 'Publish');
  await expectIn(bot.runs('tool tickets.close {"title": "stale ticket"}'), 'Approve');
}

export async function leaveOperations(bot: ReleaseBot): Promise<void> {
  const [ann, bob] = [bot.person(ANN), bot.person(BOB)];
  const annAsks = (text: string) => hears(ann, () => ann.says(`@errand ${text}`, { channel: TEAM }));

  await expectIn(annAsks('patch web-1 in prod'), 'Approve');
  await expectIn(presses(bob, 'Approve', 'web-1'), '1 of 2');

  bot.failing.add('check web-2');
  await annAsks('patch web-2 in staging');
  await expectIn(presses(ann, 'Approve', 'web-2'), 'Roll back');

  await annAsks('soak web-3');
  await expectIn(presses(ann, 'Approve', 'web-3'), 'Ship');

  await expectIn(bob.runs('/errand lock lab database upgrade', TEAM), 'lab');
  await expectIn(reportAlert(bot, 'firing'), 'saved');
  await expectIn(reportBuild(bot), 'saved');
}

export async function leaveTeamwork(bot: ReleaseBot): Promise<void> {
  const [ann, bob, cy] = [bot.person(ANN), bot.person(BOB), bot.person(CY)];
  await expectIn(ann.runs('/errand rota oncall @bob @cy @ann daily from today 9am', TEAM), 'oncall');
  await expectIn(ann.says('ask @bob and @cy to review the budget by Friday'), 'review the budget');
  await expectIn(presses(bob, 'Accept', 'review the budget'), 'review the budget');
  await expectIn(ann.runs('/todo team add book the venue Friday, assign to @bob', TEAM), 'book the venue');
  await expectIn(cy.says('remind me to water the plants tomorrow at 10am'), 'water the plants');
  await expectIn(cy.says('out until Thursday'), 'Oct 22');
}

/** Gives the feed's path. */
export async function subscribeToCalendar({ person, slack, idle }: ReleaseBot): Promise<string> {
  await slack.click({ user: BOB, message: await person(BOB).runs('/todo calendar'), label: 'Get an address' });
  const form = await until(() => slack.modal(BOB), 'the form');
  const [address] = /http[^"]+\.ics/.exec(JSON.stringify(form));
  await slack.submit({ user: BOB, values: { address } });
  await idle();
  return new URL(address).pathname;
}

export async function leaveReview(bot: ReleaseBot): Promise<void> {
  const ann = bot.person(ANN);
  const files = ['attention.json', 'baseline.log'].map((name) => ({
    name,
    content: readFileSync(`samples/runs/${name}`),
  }));
  const uploads = () => bot.slack.say({ user: ANN, channel: ann.dm, text: '', files });
  await expectIn(hears(ann, uploads), 'attention: better than the baseline');
  await expectIn(presses(ann, 'Write review'), '0.7568');
}

/** Ann is signed in, and Bob has been sent his link. */
export async function leaveLogins(bot: ReleaseBot): Promise<void> {
  const [ann, bob] = [bot.person(ANN), bot.person(BOB)];
  for (const person of [ann, bob]) await expectIn(person.runs('/errand tool desk.echo {}'), 'sign in');
  await expectIn(signsIn(ann), 'echo got');
  await presses(bob, 'Sign in');
}

/** The task has read a reply, and waits for the approval of its write. */
export async function leaveAgentTask(bot: ReleaseBot, model: ModelServer): Promise<void> {
  const cy = bot.person(CY);
  const close = (title: string) => ({ calls: [{ tool: 'tickets.close', args: { title } }] });
  model.will({ calls: [{ tool: 'tickets.find', args: { title: 'oldest' } }] }, close('printer'));
  await expectIn(cy.says('could you find the oldest ticket and get rid of it?'), 'printer');
  model.will({ expect: 'the scanner one instead', ...close('scanner') });
  const steers = () => cy.replies(offering(cy, 'Approve', 'printer'), 'take the scanner one instead');
  await expectIn(hears(cy, steers), 'scanner');
  model.verify();
}

/** One reminder is refused for good, and a file is still being tried. Errand is never idle after this. */
export async function leaveRefusedMessages(bot: ReleaseBot): Promise<void> {
  const { slack, db } = bot;
  const [ann, dee] = [bot.person(ANN), bot.person(DEE)];
  await expectIn(dee.says('remind me in 10 minutes to stretch'), 'stretch');
  slack.fail({ method: 'chat.postMessage', kind: 'error', error: 'user_disabled', times: 999, channel: dee.dm });
  await bot.travelTo('2026-10-19T12:20:00Z');

  slack.fail({ method: 'files.getUploadURLExternal', kind: 'error', error: 'missing_scope', times: 999 });
  await slack.say({ user: ANN, channel: ann.dm, text: 'send the log' });
  for (const error of ['user_disabled', 'missing_scope']) {
    const refused = db.selectFrom('outbox').select('id').where('error', '=', error);
    await until(() => refused.executeTakeFirst(), `a message to be refused with ${error}`);
  }
}
