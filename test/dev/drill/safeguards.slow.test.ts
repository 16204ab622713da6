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
const offer = file(
  'offer.yaml',
  `script: [{say: 'remind @u0colleague to review {id} on Friday'}, {see: ^Offered to}]
receipts: [{says: ^Offered to, message: 'review {id}', in: U0COLLEAGUE}]`,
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
  ['waiting for Slack before a receipt', 'untrue', offer, 'refused-message', 'chat.postMessage'],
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
    // A missing approval shows with no fault at all, and an early receipt may. The others take the fault.
    const under = { unapproved: 'none (rehearsal)', untrue: expect.any(String) }[count] ?? fault;
    const findings = expect.arrayContaining([expect.objectContaining({ count })]);
    expect(report.failures).toContainEqual(expect.objectContaining({ fault: under, findings }));
    expect(report.total[count]).toBeGreaterThan(0);
    expect(code).toBe(1);
  };
}
