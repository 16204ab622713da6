import { MAX_LIST_ITEMS } from '../servers/todos/contract/todo.ts';
import { MAX_MESSAGE_LENGTH } from '../src/core/types/request.ts';

/** The piece, as often as fits in a message between its opening and its closing. */
function filled(opening: string, piece: string, closing = ''): string {
  const room = MAX_MESSAGE_LENGTH - opening.length - closing.length;
  return opening + piece.repeat(Math.floor(room / piece.length)) + closing;
}

/** As many lines as fit in a message, each made from its number. */
function listed(heading: string, line: (number: number) => string): string {
  let text = heading;
  for (let number = 1; text.length + line(number).length < MAX_MESSAGE_LENGTH; number++) text += `\n${line(number)}`;
  return text.trim();
}

const invoices = [...'ABCDEFGHIJKLMNOPQRST'].map((team) => `Send the invoice for team ${team} every Monday at 9am`);

/** The messages that cost the most to read, by name. Each is within the limit on a message's length. */
export const WORST_MESSAGES: Record<string, string> = {
  'twenty repeating lines': invoices.join('\n'),
  'a repeat, 150 times': 'every monday and '.repeat(150),
  'a repeat, 115 times': 'every monday and '.repeat(115),
  'a schedule of schedules': `${'every day at 9 '.repeat(120)}show my to-dos`,
  'a Chinese repeat, 300 times': '每周一九点和'.repeat(300),
  'a long new title': filled('rename 3 to ', 'a'),
  'a line of times': filled('remind me to ', 'at 3 tomorrow or '),
  'a line of Chinese times': filled('提醒我', '明天下午三点和'),
  'a line of changes': filled('move 3 ', 'to friday '),
  'a line of Chinese changes': filled('把周报', '改到明天'),
  'a line of working days': `move 3 to ${'in 9999 business days or '.repeat(30)}`,
  'a line of ranges': filled('delete ', '1-200 '),
  'a line of mentions': `remind me to ask ${'@berlin '.repeat(3000)}`,
  'a line of spaces': filled('remind me to', ' ', 'x'),
  'a line of digits': filled('add ', '1'),
  'blank lines': filled('add milk', '\n', 'x'),
  'a list of short items': listed('todos:', (number) => `- ${number.toString(36)}x`),
  'a list of repeats': listed('', (number) => `Send invoice ${number} every Monday at 9am`),
  'the longest list that is added': listed('', (number) => `Pay bill ${number} every Monday at 9am`)
    .split('\n', MAX_LIST_ITEMS)
    .join('\n'),
  'a list of Chinese repeats': listed('待办：', (number) => `- 每月最后一天九点交报告${number}`),
};
