import { expect, jest, test } from '@jest/globals';
import { drill, POSTGRES, useFolder } from './support.ts';

jest.setTimeout(600_000);

const file = useFolder();
const ticket = file(
  'ticket.yaml',
  `script:
  - say: '/errand tool drill.open_ticket {"title": "{id}"}'
  - click: Approve
  - see: ^Ran drill
writes: [{tool: drill.open_ticket, approval: Approve}]`,
);
const reminder = file(
  'reminder.yaml',
  `script: [{say: remind me in 20 minutes to stretch}, {see: ^Added}, {wait: 20 minutes}, {see: ^⏰ Reminder}]`,
);
const question = file('question.yaml', 'script: [{say: what is on my list}, {see: Nothing on the list}]');
const exported = file(
  'export.yaml',
  `script: [{say: add milk}, {see: ^Added}, {say: /todo export}, {see: The file is in our DM}]
receipts: [{says: The file is in our DM, file: csv$}]`,
);

// On the embedded database, where a killed bot's tasks go on with no wait for its heartbeat to lapse.
test.concurrent.each([
  ['sending again after a 429', 'lost', reminder, 'rate-limit', 'chat.postMessage'],
  ['asking whether a write happened', 'repeated', ticket, 'kill', 'after call'],
  ['looking for a message before sending it again', 'doubled', ticket, 'dropped-reply', 'after chat.postMessage'],
  ['the approval check', 'unapproved', ticket, 'kill', 'before call'],
  ['taking over an interrupted task', 'stuck', ticket, 'kill', 'after call'],
  ['one key for each message', 'doubled', question, 'duplicate-event', 'before message'],
  ['waiting out an error that may pass', 'lost', question, 'refusing-slack', 'chat.postMessage'],
  ['waiting for Slack before a receipt', 'untrue', exported, 'refused-message', 'files.'],
])('without %s, the count "%s" rises', showRise([]));

(POSTGRES ? test.concurrent : test.skip).each([
  ['saving before the ack', 'lost', question, 'database-restart', 'before message'],
  ['fencing out a former worker', 'repeated', ticket, 'frozen-replica', 'before effect'],
])('on PostgreSQL, without %s, the count "%s" rises', showRise(['--postgres', POSTGRES]));

function showRise(database: string[]) {
  return async (safeguard, count, scenario, fault, at) => {
    const { code, report } = await drill(
      [scenario, ...database, '--faults', fault, '--at', at, '--patience', '20', '--seed', '1', '--json'],
      { WITHOUT: safeguard },
      ['without-safeguard'],
    );
    // A missing approval and an early receipt show with no fault at all. The others take the fault to bring them out.
    const under = ['unapproved', 'untrue'].includes(count) ? 'none (rehearsal)' : fault;
    const findings = expect.arrayContaining([expect.objectContaining({ count })]);
    expect(report.failures).toContainEqual(expect.objectContaining({ fault: under, findings }));
    expect(report.total[count]).toBeGreaterThan(0);
    expect(code).toBe(1);
  };
}
