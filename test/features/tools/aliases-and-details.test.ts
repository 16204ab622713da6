import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { type OpsCall, opsServer } from '../../core/tools/fixtures/ops.ts';
import { type Bot, type Shown, startBot, type Teammate } from '../../support/bot.ts';
import { appears, filesIn, fillsIn } from './support.ts';

const APPROVER = 'U0APPROVER';
const LONG_AND_PERSONAL = { content: [{ type: 'text', text: `${'line\n'.repeat(1000)}owner@example.com` }] };
const CSV = Buffer.from('name,mail\nowner,owner@example.com').toString('base64');
const AS_BLOB = { content: [{ type: 'resource', resource: { uri: 'db:/people', mimeType: 'text/csv', blob: CSV } }] };
const calls: OpsCall[] = [];
let bot: Bot;
let rooms = 0;

beforeAll(async () => {
  const aliases = [
    { pattern: 'deploy {service} to {env}', tool: 'ops.deploy', description: 'Ships a service' },
    {
      pattern: 'scale {app} {count}',
      tool: 'ops.deploy',
      args: { service: 'eu-{app}', replicas: '{count}', force: true },
    },
    { pattern: 'echo {text...}', tool: 'ops.echo' },
    { pattern: 'wipe {what}', tool: 'ops.wipe' },
    { pattern: 'my things', tool: 'todos.list' },
    { pattern: 'dump', tool: 'dump.reply' },
    { pattern: 'people', tool: 'ops.reply', args: AS_BLOB },
    { pattern: 'notify', tool: 'ops.ask', args: { message: 'How many copies go to owner@example.com?' } },
    { pattern: 'typo', tool: 'ops.ecko' },
  ];
  bot = await startBot({
    config: { aliases, guardrails: { personalData: ['email'] }, tools: { 'ops.wipe': { approvers: [APPROVER] } } },
    servers: [
      { name: 'ops', server: opsServer((call) => calls.push(call)) },
      { name: 'dump', server: opsServer(({ args }) => Object.assign(args, LONG_AND_PERSONAL)) },
    ],
  });
  bot.slack.addPerson({ id: APPROVER, name: 'approver', tz: 'UTC', locale: 'en-US' });
});
beforeEach(() => void calls.splice(0));
afterAll(() => bot.close());

function roomOf(...people: Teammate[]): string {
  const id = `C0ROOM${++rooms}`;
  bot.slack.addChannel({ id, name: `room${rooms}`, members: people.map((person) => person.id), botIsMember: true });
  return id;
}

describe('aliases', () => {
  test('one runs its tool in the thread, after the approval that the tool needs', async () => {
    const [owner, colleague] = [bot.newPerson(), bot.newPerson()];
    const channel = roomOf(owner, colleague);
    const asked = await owner.says('@errand deploy api to Staging', { channel });
    expect(calls).toEqual([]);
    await owner.clicks(asked, 'Approve');
    expect(calls).toEqual([{ name: 'deploy', args: { service: 'api', env: 'staging' } }]);
    await appears(colleague, 'Ran ops.deploy');
  });

  test('curly quotes, dashes and auto-links are undone, and nothing pings', async () => {
    const person = bot.newPerson();
    const answer = await person.runs('/errand echo “a” —force https://example.com/?a=1&b=2 ops@example.com &lt; @here');
    expect(calls[0]?.args).toEqual({ text: '"a" --force https://example.com/?a=1&b=2 ops@example.com &lt; @here' });
    expect(JSON.stringify(answer.blocks)).not.toContain('<!here');
  });

  test('missing arguments open a form, which starts with those given', async () => {
    const person = bot.newPerson();
    const asked = await person.runs('/errand deploy api');
    expect(asked.shows).toContain('still needs: env');
    await fillsIn(bot, person, asked, 'Fill in', { env: 'production' });
    await person.clicks(await appears(person, 'Approve'), 'Approve');
    expect(calls[0]?.args).toEqual({ service: 'api', env: 'production' });
  });

  test('arguments take the tool’s types, and a wrong one is asked for again', async () => {
    const person = bot.newPerson();
    await fillsIn(bot, person, await person.says('scale {count} many'), 'Fill in', { env: 'staging' });
    await fillsIn(bot, person, await appears(person, 'replicas: must be integer'), 'Fill in', { count: '3' });
    await person.clicks(await appears(person, 'Approve'), 'Approve');
    expect(calls[0]?.args).toEqual({ service: 'eu-{count}', replicas: 3, force: true, env: 'staging' });
  });

  test('help shows them, and a to-do that begins alike stays a to-do', async () => {
    const person = bot.newPerson();
    expect((await person.runs('/errand help')).shows).toMatch(/deploy \{service\} to \{env\}\W+Ships a service/);
    await person.says('deploy the new site to production tomorrow 10am');
    expect((await person.runs('/todo list')).shows).toContain('new site to production');
    expect((await person.says('typo')).shows).toContain('no tool “ecko”');
  });

  test('a file attached in a channel is redacted like the answer', async () => {
    const [owner, colleague] = [bot.newPerson(), bot.newPerson()];
    await owner.says('@errand dump', { channel: roomOf(owner, colleague) });
    expect(String(filesIn(bot, colleague.sees())['result.txt'])).toMatch(/line\n\[email\]$/);
  });

  test('a text file that comes as a blob is redacted too', async () => {
    const [owner, colleague] = [bot.newPerson(), bot.newPerson()];
    await owner.says('@errand people', { channel: roomOf(owner, colleague) });
    expect(String(filesIn(bot, colleague.sees())['file-1.csv'])).toBe('name,mail\nowner,[email]');
  });

  test("a server's question that holds personal data is asked in the DM", async () => {
    const [owner, colleague] = [bot.newPerson(), bot.newPerson()];
    await bot.slack.say({ user: owner.id, channel: roomOf(owner, colleague), text: '@errand notify' });
    const question = await appears(owner, 'go to owner@example.com');
    await owner.clicks(question, 'Decline');
    expect(question.channel).toBe(owner.dm);
    expect(colleague.sees().filter(({ shows }) => shows.includes('owner@'))).toEqual([]);
  });

  test('one that reads personal data is not answered in the channel', async () => {
    const [owner, colleague] = [bot.newPerson(), bot.newPerson()];
    await owner.runs('/todo see the dentist');
    await owner.says('@errand my things', { channel: roomOf(owner, colleague) });
    expect(owner.sees().filter(({ shows }) => shows.includes('dentist'))).toHaveLength(2);
    expect(colleague.sees().filter(({ shows }) => shows.includes('dentist'))).toEqual([]);
  });
});

describe('results and Details', () => {
  const reply = (person: Teammate, result: object, channel?: string): Promise<Shown> =>
    person.runs(`/errand tool ops.reply ${JSON.stringify(result)}`, channel);

  test('stdout and stderr show apart, and Details is a new message each time', async () => {
    const person = bot.newPerson();
    const card = await reply(person, { structuredContent: { exitCode: 1, stdout: 'one\ntwo', stderr: '```oops' } });
    for (const _time of [1, 2]) {
      const details = await person.clicks(card, 'Details');
      expect(details.ts).not.toBe(card.ts);
      expect(details.shows).toMatch(/ops\.reply.*done.*"exitCode": 1.*stdout\W+one\ntwo.*stderr\W*```oops/s);
    }
  });

  test('what is long is attached whole, even when asked for in a channel', async () => {
    const [person, colleague] = [bot.newPerson(), bot.newPerson()];
    const rows = Array.from({ length: 300 }, (_, id) => ({ id }));
    const channel = roomOf(person, colleague);
    const text = '长'.repeat(20_000);
    await reply(person, { content: [{ type: 'text', text }], structuredContent: { rows } }, channel);
    const files = filesIn(bot, person.sees());
    expect(files['result-1.txt']?.toString()).toBe(text);
    expect(JSON.parse(String(files['rows-2.json']))).toEqual(rows);
    expect(filesIn(bot, colleague.sees({ channel }))).toEqual({});
  });

  test('a long id is shown digit for digit, and a failed call shows its error', async () => {
    const person = bot.newPerson();
    const json = await reply(person, { content: [{ type: 'text', text: '{"id":12345678901234567891}' }] });
    expect(json.shows).toMatch(/Result\W+id":12345678901234567891/);
    const failed = await reply(person, { isError: true, content: [{ type: 'text', text: 'disk full' }] });
    expect((await person.clicks(failed, 'Details')).shows).toMatch(/failed.*Error\W+disk full/s);
  });

  test('the owner, the approver and a colleague can read them, and nobody else sees the answer', async () => {
    const [owner, bystander, approver] = [bot.newPerson(), bot.newPerson(), bot.person(APPROVER)];
    const channel = roomOf(owner, bystander, approver);
    await owner.says('@errand wipe cache', { channel });
    await approver.clicks(await appears(approver, 'Approve'), 'Approve');
    const card = await appears(owner, 'Ran ops.wipe');
    const before = bystander.sees().length;
    for (const reader of [owner, approver]) expect((await reader.clicks(card, 'Details')).shows).toContain('wipe got');
    expect(bystander.sees()).toHaveLength(before);
    expect((await bystander.clicks(card, 'Details')).shows).toContain('wipe got');
  });

  test.each([
    ['nothing', 'Name a tool'],
    ['nowhere.x', 'There is no server “nowhere”'],
    ['ops.echo {a: 1}', 'not valid JSON'],
    ['ops.echo [1]', 'must be a JSON object'],
    ['ops.echo {"id": 12345678901234567891}', 'too large'],
    ['ops.deploy {"service": "api", "env": "moon"}', 'env: must be "staging" or "production"'],
  ])('/errand tool %s says what is wrong', async (text, problem) => {
    expect((await bot.newPerson().runs(`/errand tool ${text}`)).shows).toContain(problem);
    expect(calls).toEqual([]);
  });
});
