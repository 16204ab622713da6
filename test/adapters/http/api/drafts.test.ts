import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { ADMIN, joins } from '../../../core/access/support.ts';
import { documents, numberOf, publicationsOf, REVIEW, withButton } from '../../../features/drafts/support.ts';
import { type Bot, GENERAL, startBot, TEAM } from '../../../support/bot.ts';
import { type Caller, callerOf } from './support.ts';

let bot: Bot;

async function newDraft() {
  const api = await callerOf(bot);
  await api.asks('document');
  const [{ number }] = (await api.get('/drafts')).body.items;
  return { api, number, path: `/drafts/${number}` };
}

function edits(api: Caller, path: string, baseVersion: number, from: string, to: string) {
  return api.send('PATCH', path, { baseVersion, markdown: REVIEW.replace(from, to) });
}

describe('with one person', () => {
  const access = { roles: { admin: { people: [ADMIN] }, guest: { people: ['U0SHANGHAI'], workflows: ['todo'] } } };
  beforeAll(async () => {
    bot = await startBot({ workflows: [documents()], config: { access } });
  });
  afterAll(() => bot.close());

  test('only the version that is named, and current, is published, and only once', async () => {
    const { api, number, path } = await newDraft();
    const edited = await edits(api, path, 1, 'slower', 'slower & dearer');
    expect(edited).toMatchObject({ status: 200, body: { outcome: 'saved', draft: { version: 2, cause: 'edited' } } });
    expect((await api.get(`${path}?version=1`)).body).toMatchObject({ version: 1, latest: 2, markdown: REVIEW });
    expect(await api.post(`${path}/publish`, { version: 1 })).toMatchObject({
      status: 409,
      body: { details: { latest: 2 } },
    });
    expect(await publicationsOf(bot, number)).toEqual([]);

    const publish = (headers = { 'idempotency-key': 'p' }) => api.post(`${path}/publish`, { version: 2 }, headers);
    const { status, body } = await publish();
    expect(status).toBe(200);
    expect(body.draft.publications).toMatchObject([{ version: 2, status: 'published', approvedBy: [api.person.id] }]);
    expect((await publish()).body.task.id).toBe(body.task.id);
    expect((await publish({})).status).toBe(200);
    expect(await publicationsOf(bot, number)).toHaveLength(1);
  });

  test('an edit voids the approval of the version before', async () => {
    const { api, number, path } = await newDraft();
    const [waiting] = (await api.get('/approvals')).body.items;
    await edits(api, path, 1, 'slower', 'faster');
    expect((await api.post(`/approvals/${waiting.id}`, { choice: 'approve' })).status).toBe(409);
    expect(await publicationsOf(bot, number)).toEqual([]);
  });

  test('an edit of an older version is merged, and one that clashes overwrites nothing', async () => {
    const { api, path } = await newDraft();
    await edits(api, path, 1, 'slower', 'faster');
    const merged = (await edits(api, path, 1, 'Run it again', 'Ship it')).body;
    expect(merged.outcome).toBe('merged');
    expect(merged.draft.markdown).toMatch(/faster[\s\S]*Ship it/);
    const clash = await edits(api, path, 1, 'slower', 'broken');
    expect(clash).toMatchObject({ status: 409, body: { error: 'edit_conflict', details: { latest: 3 } } });
    expect(clash.body.details.leftOut.join()).toContain('broken');
    expect((await api.get(path)).body.markdown).toContain('faster');
  });

  test('a figure that is not in the snapshot stops it until someone vouches for it', async () => {
    const { api, path } = await newDraft();
    expect((await edits(api, path, 1, '0.6674', '0.9')).body.draft.problems).toHaveLength(1);
    const refused = await api.post(`${path}/publish`, { version: 2 });
    expect(refused).toMatchObject({
      status: 422,
      body: { error: 'check_failed', message: expect.stringContaining('0.9') },
    });
    expect((await api.post(`${path}/confirm`, { version: 2 })).body.draft.problems).toEqual([]);
    expect((await api.post(`${path}/publish`, { version: 2 })).body.task.status).toBe('done');
  });

  test('a link of their own stops it until they keep it', async () => {
    const { api, path } = await newDraft();
    await edits(api, path, 1, 'Run it again', 'Watch https://board.example/din');
    expect((await api.post(`${path}/confirm`, { version: 2 })).status).toBe(422);
    expect((await api.post(`${path}/publish`, { version: 2 })).body.error).toBe('check_failed');
    expect((await api.post(`${path}/confirm`, { version: 2, links: true })).body.draft.problems).toEqual([]);
    expect((await api.post(`${path}/publish`, { version: 2 })).body.task.status).toBe('done');
  });

  test("an admin by role may publish a channel's draft, and the audit log says where it went", async () => {
    const [author, admin] = [bot.person('U0NEWYORK'), await callerOf(bot, joins(bot, ADMIN))];
    await author.says('@errand document', { channel: GENERAL });
    const path = `/drafts/${numberOf(withButton(author, 'Publish', GENERAL))}`;
    const { status, body } = await admin.post(`${path}/publish`, { version: 1 });
    expect([status, body.draft?.publications[0].status]).toEqual([200, 'published']);
    expect((await admin.person.runs('/errand audit publications')).shows).toContain(body.draft.publications[0].url);
  });

  test('a freeze stops it, and the error names the admin', async () => {
    const [{ api, number, path }, admin] = [await newDraft(), bot.person(ADMIN)];
    await admin.runs('/errand freeze');
    const { status, body } = await api.post(`${path}/publish`, { version: 1 });
    await admin.runs('/errand unfreeze');
    expect([status, body.message]).toEqual([422, expect.stringMatching(/^@admin has frozen/)]);
    expect((await api.get(`/tasks/${body.details.taskId}`)).body.cause).toBe(body.message);
    expect(await publicationsOf(bot, number)).toEqual([]);
  });

  test("a refusal by the publishing tool is an error that gives the tool's reason", async () => {
    const { api, number, path } = await newDraft();
    const destination = { kind: 'channel', channel: 'C0NOWHERE' };
    const refused = await api.post(`${path}/publish`, { version: 1, destination });
    expect(refused).toMatchObject({ status: 422, body: { message: expect.stringMatching(/channel/) } });
    expect((await publicationsOf(bot, number)).filter(({ status }) => status === 'published')).toEqual([]);
  });

  test("a channel's draft can be edited by its members, but not published", async () => {
    const [author, colleague] = [bot.person('U0NEWYORK'), await callerOf(bot, bot.person('U0BERLIN'))];
    await author.says('@errand document', { channel: TEAM });
    const path = `/drafts/${numberOf(withButton(author, 'Publish', TEAM))}`;
    expect((await edits(colleague, path, 1, 'slower', 'faster')).body.draft.editor).toBe('U0BERLIN');
    expect((await colleague.post(`${path}/publish`, { version: 2 })).status).toBe(403);
    await bot.idle();
    expect(withButton(author, 'Publish', TEAM).shows).toContain('faster');

    const onlyTodos = await callerOf(bot, bot.person('U0SHANGHAI'));
    for (const denied of [path, '/drafts']) expect((await onlyTodos.get(denied)).status).toBe(403);
  });
});

describe('where a second person must approve', () => {
  const config = { admins: ['U0BERLIN'], publish: { secondPerson: true } };
  beforeAll(async () => {
    bot = await startBot({ workflows: [documents(config)], config });
  });
  afterAll(() => bot.close());

  test('it waits for them, and the author cannot stand in', async () => {
    const { api, number, path } = await newDraft();
    const { status, body } = await api.post(`${path}/publish`, { version: 1 });
    expect([status, body.task.approval.deciders]).toEqual([202, ['U0BERLIN']]);
    const approval = `/approvals/${body.task.approval.id}`;
    expect((await api.post(approval, { choice: 'approve' })).status).toBe(403);
    expect(await publicationsOf(bot, number)).toEqual([]);

    await (await callerOf(bot, bot.person('U0BERLIN'))).post(approval, { choice: 'approve' });
    expect((await api.get(`/tasks/${body.task.id}?wait=20`)).body.status).toBe('done');
    expect(await publicationsOf(bot, number)).toMatchObject([{ approvedBy: [api.person.id, 'U0BERLIN'] }]);
  });
});
