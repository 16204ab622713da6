import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { buttonLabels } from '../../../src/dev/sandbox/index.ts';
import { type Stage, setStage } from '../../features/assistant/stage.ts';
import { GENERAL, TEAM, type Teammate } from '../../support/bot.ts';
import { createRepository } from '../../support/git-repository.ts';
import { type TicketCall, ticketServer } from '../../support/tickets.ts';
import { ADMIN, callsOf, joins, minutesOn, NO_ACCESS, onRecord } from './support.ts';

const [STAFF, LEADS, BOSSES] = ['S0STAFF', 'S0LEADS', 'S0BOSSES'];
const repository = createRepository();
let stage: Stage;
let calls: TicketCall[];
let admin: Teammate;
let lead: Teammate;
let member: Teammate;

const config = {
  admins: [ADMIN],
  git: { repositories: { open: repository.path, secret: repository.path } },
  experiments: { sources: [{ type: 'files', path: join(repository.path, 'runs') }] },
  tools: { 'tickets.close': { secondPerson: true } },
  access: {
    roles: {
      admin: { people: [BOSSES] },
      approver: { people: [LEADS] },
      member: {
        people: [STAFF],
        tools: ['tickets', 'git', 'experiments', 'files.*', '!files.write*'],
        projects: ['open'],
      },
      guest: { people: ['U0CONTRACTOR'], workflows: ['todo'] },
    },
    channels: { [GENERAL]: { tools: ['!tickets.*'], workflows: ['!report'] } },
  },
};

/** Slack's groups change, and Errand's copy of them runs out. */
function regroup(group: string, members: Teammate[]): void {
  stage.bot.slack.setGroup(
    group,
    members.map(({ id }) => id),
  );
  stage.bot.setTime(minutesOn(stage.bot, 6));
}
const approvalOf = (who: Teammate) => who.sees().findLast((message) => buttonLabels(message).includes('Approve'));
const close = (who: Teammate) => who.runs('/errand tool tickets.close {"title": "outage"}');

beforeAll(async () => {
  repository.commit('First', {
    'runs/open/plain-run.csv': 'step,loss\n1,0.9\n2,0.5\n',
    'runs/secret/hush-run.csv': 'step,loss\n1,0.9\n2,0.25\n',
  });
  stage = await setStage({ config, servers: [ticketServer((call) => calls.push(call))] });
  admin = joins(stage.bot, ADMIN);
});
afterAll(async () => {
  await stage.close();
  repository.remove();
});
beforeEach(() => {
  calls = [];
  [member, lead] = [stage.bot.newPerson(), stage.bot.newPerson()];
  regroup(STAFF, [member]);
  regroup(LEADS, [lead]);
  regroup(BOSSES, []);
});
afterEach(() => {
  stage.bot.slack.clearFaults();
  stage.model.verify();
});

describe('user groups', () => {
  test('until Slack has listed one, those whom it might let in are told so, and can retry', async () => {
    const { bot } = stage;
    bot.slack.fail({ method: 'usergroups.users.list', kind: 'error', error: 'missing_scope', times: 999 });
    expect((await admin.runs('/errand status')).shows).toContain('Errand');
    await member.answersTo(() => bot.slack.say({ user: member.id, channel: member.dm, text: 'Buy milk tomorrow' }));
    for (let tries = 0; tries < 6; tries++) await bot.travelTo(minutesOn(bot, 1));
    const [failed] = member.sees({ channel: member.dm });
    expect(failed.shows).toMatch(/will not list the user group S0\w+.*usergroups:read/);
    bot.slack.clearFaults();
    bot.setTime(minutesOn(bot, 1));
    await member.clicks(failed, 'Retry');
    expect((await member.runs('/todo list')).shows).toContain('Buy milk');
  });

  test('give roles, are asked for once in five minutes, and hold while Slack is down', async () => {
    const { bot } = stage;
    expect((await member.runs('/errand audit')).shows).toContain('Only an admin can do that.');
    const asked = callsOf(bot, 'usergroups.users.list');
    await member.says('Buy milk tomorrow');
    expect(callsOf(bot, 'usergroups.users.list')).toBe(asked);
    regroup(BOSSES, [member]);
    expect((await member.runs('/errand audit')).shows).toContain('Audit log');
    bot.slack.fail({ method: 'usergroups.users.list', kind: 'http_500', times: 99 });
    regroup(BOSSES, []);
    expect((await member.runs('/errand cost')).shows).toMatch(/workspace/i);
  });

  test('raise no Slack guest to a member', async () => {
    const guest = joins(stage.bot, 'U0SMUGGLED', { guest: true });
    regroup(STAFF, [guest]);
    expect((await guest.says('Buy milk tomorrow')).shows).toContain(NO_ACCESS);
  });
});

describe('what is allowed', () => {
  test('a guest gets the workflows listed and no model; so does a full member whom no list names', async () => {
    for (const guest of [joins(stage.bot, 'U0CONTRACTOR', { guest: true }), stage.bot.newPerson()]) {
      expect((await guest.says('Buy milk tomorrow')).shows).toContain('Buy milk');
      expect((await guest.runs('/errand tools')).shows).toContain(
        'workflow tools is not allowed for your role (guest)',
      );
      expect((await guest.says('why is the sky blue?')).shows).toContain('workflow agent is not allowed');
    }
  });

  test('a tool is refused by role before anyone is asked to approve it, and the refusal is on record', async () => {
    const write = '/errand tool files.write {"path": "a.md", "content": "x"}';
    for (const person of [member, lead]) {
      expect((await person.runs(write)).shows).toContain('The tool files.write is not allowed for your role');
      expect(await onRecord(stage.bot, person)).toEqual(['refused files.write role']);
    }
    expect(buttonLabels(await admin.runs(write))).toContain('Approve');
  });

  test('`/errand tools` lists only what the role and the channel allow', async () => {
    const described = (await member.runs('/errand tools files')).shows;
    expect(described).toContain('files.read');
    expect(described).not.toContain('files.write');
    expect((await admin.runs('/errand tools files')).shows).toContain('files.write');
    expect((await member.runs('/errand tools', TEAM)).shows).toContain('tickets');
    expect((await member.runs('/errand tools', GENERAL)).shows).not.toContain('tickets');
    expect((await member.runs('/errand tools tickets', GENERAL)).shows).toContain('may not use any tool of tickets');
  });

  test('a channel narrows every role', async () => {
    const find = '/errand tool tickets.find {"title": "outage"}';
    expect((await admin.runs(find, GENERAL)).shows).toContain('tickets.find is not allowed in this conversation');
    expect((await admin.runs('/errand report', GENERAL)).shows).toContain('workflow report is not allowed in this');
    expect(calls).toEqual([]);
    expect((await member.runs(find, TEAM)).shows).toContain('find outage');
  });

  test('a repository outside the role’s projects is neither read nor listed', async () => {
    expect((await member.runs('/errand tool git.log {"repository": "open"}')).shows).toContain('First');
    expect((await member.runs('/errand tool git.log {"repository": "secret"}')).shows).toContain(
      'project secret is not',
    );
    expect((await member.runs('/errand tool git.repositories')).shows).not.toContain('secret');
    expect((await admin.runs('/errand tool git.repositories')).shows).toContain('secret');
  });

  test('a report leaves out the runs of other projects', async () => {
    const listed = (await member.runs('/errand tool experiments.runs')).shows;
    expect([listed.includes('plain-run'), listed.includes('hush-run')]).toEqual([true, false]);
    expect((await member.runs('/errand tool experiments.metrics {"run": "hush-run"}')).shows).not.toContain('0.25');
    expect((await member.runs('/errand tool experiments.runs {"project": "secret"}')).shows).toContain('not allowed');
    expect((await admin.runs('/errand tool experiments.metrics {"run": "hush-run"}')).shows).toContain('0.25');
  });

  test('an agent is not offered a tool that its person may not use', async () => {
    const { model } = stage;
    model.will(
      { calls: [{ tool: 'find_tools', args: { query: 'write fetch read find' } }, { tool: 'files.write' }] },
      'Nothing to do.',
    );
    await member.says('why does the gateway keep failing?');
    const [first, second] = model.requests.slice(-2);
    expect(first.text).not.toMatch(/^web:|^files:.* write/m);
    expect(second.latest).not.toMatch(/"name":"(?:files\.write|web\.fetch)/);
    expect(second.latest).toMatch(/tickets\.find.*no_such_tool/s);
  });

  test('a right lost while the task waits stops it after the approval', async () => {
    await close(member);
    regroup(STAFF, []);
    await lead.clicks(approvalOf(lead), 'Approve');
    await stage.bot.idle();
    expect(calls).toEqual([]);
    expect(member.sees().map(({ shows }) => shows)).toContainEqual(
      expect.stringContaining('not allowed for your role'),
    );
  });
});

describe('the second person', () => {
  test('is an approver, and an admin only where there is no other', async () => {
    await close(member);
    expect(member.sees().at(-1).shows).toMatch(/Waiting for approval from @person\d+\./);
    await lead.clicks(approvalOf(lead), 'Approve');
    await stage.bot.idle();
    expect(calls[0].meta['errand/caller']).toMatchObject({ approvedBy: [lead.id] });
    await close(lead);
    expect(lead.sees().at(-1).shows).toContain('Waiting for approval from @admin.');
  });

  test('cannot decide once they have left the group, however fresh Errand’s copy of it', async () => {
    await close(member);
    stage.bot.slack.setGroup(LEADS, []);
    stage.bot.slack.setGroup(STAFF, [member.id, lead.id]);
    for (const label of ['Approve', 'Reject']) {
      expect((await lead.clicks(approvalOf(lead), label)).shows).toContain('approvers can decide');
    }
    expect(calls).toEqual([]);
    expect(await onRecord(stage.bot, lead)).toEqual(['refused answer approvers', 'refused answer approvers']);
  });

  test('is asked for again if the first has lost the right before the write is made', async () => {
    await admin.runs('/errand freeze');
    await close(member);
    await lead.clicks(approvalOf(lead), 'Approve');
    await admin.runs('/errand unfreeze');
    const successor = stage.bot.newPerson();
    regroup(LEADS, [successor]);
    await member.clicks(
      member.sees().find((message) => buttonLabels(message).includes('Retry')),
      'Retry',
    );
    await stage.bot.idle();
    expect(calls).toEqual([]);
    await successor.clicks(approvalOf(successor), 'Approve');
    await stage.bot.idle();
    expect(calls.map(({ meta }) => meta['errand/caller'])).toMatchObject([{ approvedBy: [successor.id] }]);
  });
});
