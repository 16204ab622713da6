import { describe, expect, test } from '@jest/globals';
import type { BlockAction, MessageShortcut, types } from '@slack/bolt';
import { buttonLabels, visibleText } from '../../../src/dev/sandbox/index.ts';
import {
  actions,
  BERLIN,
  button,
  connectBolt,
  GENERAL,
  NEW_YORK,
  only,
  openSandbox,
  option,
  plain,
  RANDOM,
  section,
  until,
} from './harness.ts';

const editor: types.ModalView = {
  type: 'modal',
  callback_id: 'edit',
  title: plain('Edit'),
  submit: plain('Save'),
  blocks: [
    { type: 'input', block_id: 'title', label: plain('Title'), element: { type: 'plain_text_input', action_id: 'it' } },
    {
      type: 'input',
      block_id: 'due',
      label: plain('Due'),
      element: { type: 'datepicker', action_id: 'it', initial_date: '2027-01-04' },
    },
    {
      type: 'input',
      block_id: 'days',
      optional: true,
      label: plain('Days'),
      element: { type: 'checkboxes', action_id: 'it', options: [option('Mon'), option('Tue')] },
    },
  ],
};

describe.each(['socket', 'http'] as const)('a Bolt app in %s mode', (mode) => {
  async function meet() {
    const { sandbox, client } = await openSandbox();
    return { sandbox, client, dm: sandbox.dmChannel(NEW_YORK), ...(await connectBolt(sandbox, mode)) };
  }

  test('hears a DM once, answers in its thread, and hears its own answer and edit', async () => {
    const { sandbox, client, heard, dm } = await meet();
    const { ts, acked } = await sandbox.say({ user: NEW_YORK, channel: dm, text: '@errand R&D <now>' });
    const answer = await client.chat.postMessage({ channel: dm, thread_ts: ts, text: 'Working' });
    await until(() => heard.length === 2);
    await client.chat.update({ channel: dm, ts: String(answer.ts), text: 'Done' });
    await until(() => heard.length === 3);

    expect(acked).toBe(true);
    expect(heard.map((each) => each.event)).toMatchObject([
      { type: 'message', channel_type: 'im', user: NEW_YORK, text: '<@U0ERRAND> R&amp;D &lt;now&gt;' },
      { type: 'message', bot_id: 'B0ERRAND', thread_ts: ts },
      { subtype: 'message_changed', message: { text: 'Done' }, previous_message: { text: 'Working' } },
    ]);
    expect(sandbox.messages({ threadTs: ts, fromBot: true })).toMatchObject([{ text: 'Done', edits: 1 }]);
  });

  test('hears a channel mention twice, again as retries, and again when it is edited', async () => {
    const { sandbox, heard } = await meet();
    const { ts } = await sandbox.say({ user: BERLIN, channel: GENERAL, text: '@errand add milk' });
    await sandbox.redeliver(ts);
    await until(() => heard.length === 4);
    expect(heard.map((each) => `${each.event.type} ${each.retryNum}`).sort()).toEqual([
      'app_mention 0',
      'app_mention 1',
      'message 0',
      'message 1',
    ]);
    expect(new Set(heard.map((each) => each.eventId)).size).toBe(2);

    await sandbox.edit({ channel: GENERAL, ts, text: '@errand add tea' });
    await until(() => heard.length === 6);
    const mention = heard.findLast((each) => each.event.type === 'app_mention');
    expect(mention?.event).toMatchObject({ ts, text: '<@U0ERRAND> add tea', edited: { user: BERLIN } });
  });

  test('hears nothing from a channel that it is not in, but can answer a command there', async () => {
    const { sandbox, app, heard } = await meet();
    app.command('/todo', ({ ack, command }) => ack(command.text));
    const said = await sandbox.say({ user: BERLIN, channel: RANDOM, text: '@errand hello' });
    await sandbox.command({ user: BERLIN, channel: RANDOM, command: '/todo', text: 'ask @newyork in #team' });

    expect([said.error, heard]).toEqual(['not_in_channel', []]);
    expect(sandbox.messages({ fromBot: true })).toMatchObject([
      { ephemeralTo: BERLIN, text: 'ask <@U0NEWYORK|newyork> in <#C0TEAM|team>' },
    ]);
    expect(sandbox.messages({ fromBot: true, visibleTo: NEW_YORK })).toEqual([]);
  });

  test('gets a click on an ephemeral without the message, and can replace and delete it', async () => {
    const { sandbox, client, app } = await meet();
    const bodies: BlockAction[] = [];
    app.action<BlockAction>(/./, async ({ ack, body, respond }) => {
      bodies.push(body);
      await respond(bodies.length === 1 ? { replace_original: true, text: 'Snoozed' } : { delete_original: true });
      await ack();
    });
    const menu: types.Overflow = { type: 'overflow', action_id: 'more', options: [option('Tomorrow')] };
    await client.chat.postEphemeral({ channel: GENERAL, user: BERLIN, blocks: [actions(button('Done', '7'), menu)] });
    const card = only(sandbox.messages());

    await sandbox.click({ user: BERLIN, message: card, label: 'Tomorrow' });
    expect(visibleText(only(sandbox.messages()))).toBe('Snoozed');
    await sandbox.click({ user: BERLIN, message: card, label: 'Done' });
    expect(sandbox.messages()).toEqual([]);
    expect(bodies).toMatchObject([
      { container: { is_ephemeral: true }, actions: [{ selected_option: { value: 'tomorrow' } }] },
      { actions: [{ action_id: 'Done', value: '7' }] },
    ]);
    expect(bodies[0]).not.toHaveProperty('message');
    await expect(sandbox.click({ user: BERLIN, message: card, label: 'Undo' })).rejects.toThrow('"Done", "Tomorrow"');
  });

  test('publishes a Home, opens a modal from it, refuses a submission and accepts the next', async () => {
    const { sandbox, app } = await meet();
    const submitted: unknown[] = [];
    app.event('app_home_opened', async ({ client, event }) => {
      await client.views.publish({ user_id: event.user, view: { type: 'home', blocks: [actions(button('Add'))] } });
    });
    app.action<BlockAction>('Add', async ({ ack, body, client }) => {
      await client.views.open({ trigger_id: body.trigger_id, view: editor });
      await ack();
    });
    app.view('edit', async ({ ack, view }) => {
      if (submitted.push(view.state.values) > 1) await ack();
      else await ack({ response_action: 'errors', errors: { title: 'Too vague' } });
    });

    await sandbox.openHome(BERLIN);
    await until(() => buttonLabels(sandbox.home(BERLIN)).includes('Add'));
    await sandbox.click({ user: BERLIN, message: 'home', label: 'Add' });
    expect(await sandbox.submit({ user: BERLIN, values: {} })).toEqual({ acked: false, error: 'invalid_input' });
    await sandbox.submit({ user: BERLIN, values: { title: 'it' } });
    expect(sandbox.modal(BERLIN)?.errors).toEqual({ title: 'Too vague' });
    await sandbox.submit({ user: BERLIN, values: { title: 'Pay rent', days: ['tue'] } });

    expect(sandbox.modal(BERLIN)).toBeUndefined();
    expect(submitted[1]).toMatchObject({
      title: { it: { value: 'Pay rent' } },
      due: { it: { selected_date: '2027-01-04' } },
      days: { it: { selected_options: [{ value: 'tue' }] } },
    });
  });

  test('gets the message behind a shortcut', async () => {
    const { sandbox, app } = await meet();
    app.shortcut<MessageShortcut>('make_todo', async ({ ack, shortcut, respond }) => {
      await respond({ blocks: [section(`Noted: ${shortcut.message.text}`)] });
      await ack();
    });
    const { ts } = await sandbox.say({ user: NEW_YORK, channel: RANDOM, text: 'Book the room' });
    await sandbox.shortcut({ user: BERLIN, channel: RANDOM, ts, callbackId: 'make_todo' });
    expect(visibleText(only(sandbox.messages({ fromBot: true, visibleTo: BERLIN })))).toBe('Noted: Book the room');
  });

  test('hears of a change of zone', async () => {
    const { sandbox, heard } = await meet();
    await sandbox.updatePerson(BERLIN, { tz: 'Asia/Tokyo' });
    await until(() => heard.length > 0);
    expect(only(heard).event).toMatchObject({ type: 'user_change', user: { tz: 'Asia/Tokyo', tz_offset: 32_400 } });
  });
});

test('commands are refused in threads, from outsiders and when unknown', async () => {
  const { sandbox } = await openSandbox();
  sandbox.addPerson({ id: 'U0OUTSIDE', name: 'outside', teamId: 'T0OTHER' });
  const typed = { user: BERLIN, channel: GENERAL, command: '/todo', text: '' };
  expect((await sandbox.command({ ...typed, threadTs: '1.000001' })).error).toBe('not_supported_in_threads');
  expect((await sandbox.command({ ...typed, user: 'U0OUTSIDE' })).error).toBe('unknown_command');
  expect((await sandbox.command({ ...typed, command: '/other' })).error).toBe('unknown_command');
});
