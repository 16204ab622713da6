import { expect, test } from '@jest/globals';
import { MAX_TITLE_LENGTH } from '../../../../servers/todos/contract/todo.ts';
import { readDraft, readMessage, readTodoCommand } from '../../../../src/features/todos/language/index.ts';
import { context, draftsIn } from './support.ts';

function titlesOf(text: string): (string | undefined)[] {
  const { meaning } = text.startsWith('/todo ')
    ? readTodoCommand(text.slice('/todo '.length), context)
    : readMessage(text, context);
  return meaning.intent === 'todo.edit' ? [meaning.changes.title] : draftsIn(meaning).map(({ title }) => title);
}

const FRAMES = [
  '/todo TITLE',
  '/todo TITLE tomorrow',
  '/todo tomorrow TITLE',
  '/todo TITLE, high priority',
  '/todo edit 3 title TITLE',
  'remind me to TITLE',
  'remind me tomorrow to TITLE',
  'add TITLE to my list',
  'todo: TITLE',
  'rename #3 to TITLE',
  '提醒我明天 TITLE',
];

test.each([
  './run.sh fails',
  '../lib cleanup',
  '~/notes cleanup',
  '.env cleanup',
  'fix !important',
  '_private_',
  '*bold*',
  'check 2*3*4 in snake_case_name',
  '--force flag',
  '-5 degrees check',
  '~5 boxes',
  '.5 mm leads',
  '!= check',
  '::before fix',
  ':wq practice',
  ';-) wink',
  '...and more',
  'fix i--',
  'fix std::',
  'check C:',
  'get grade A-',
  'back up foo~',
  'call Acme Inc.',
  'visit the U.S.',
  'buy eggs, milk etc.',
  'wait for it...',
  'run cd ..',
  'run git add .',
  'why is it slow?',
])('"%s" is kept whole, however it is asked for', (title) => {
  for (const frame of FRAMES) expect([frame, titlesOf(frame.replace('TITLE', title))]).toEqual([frame, [title]]);
  expect(readDraft(title, context).title).toBe(title);
});

test.each([
  ['/todo ship it!', 'ship it!'],
  ['/todo 买牛奶！', '买牛奶！'],
  ['/todo -&gt; next', '-> next'],
  ['remind me to call Yahoo! tomorrow', 'call Yahoo!'],
  ['rename 3 to Ship it!', 'Ship it!'],
  ['todo: "ship it."', 'ship it.'],
  ['/todo ./a.sh tomorrow at Acme Inc.', './a.sh at Acme Inc.'],
  ['提醒我./run.sh', './run.sh'],
  ['/todo buy milk.', 'buy milk'],
  ['/todo buy milk .', 'buy milk'],
  ['/todo 买牛奶。', '买牛奶'],
  ['/todo buy milk tomorrow!', 'buy milk'],
  ['/todo buy milk. Tomorrow', 'buy milk'],
  ['/todo buy milk - tomorrow', 'buy milk'],
  ['/todo buy milk: tomorrow', 'buy milk'],
  ['/todo tomorrow - buy milk', 'buy milk'],
  ['/todo tomorrow:buy milk', 'buy milk'],
  ['/todo 明天-买牛奶', '买牛奶'],
  ['remind me to call Mum!', 'call Mum'],
  ['can you remind me to call Mum?', 'call Mum'],
])('%s is "%s"', (text, title) => {
  expect(titlesOf(text)).toEqual([title]);
});

test('each item of a list keeps its own marks', () => {
  expect(titlesOf('- ./run.sh\n- call Acme Inc.\n- milk.')).toEqual(['./run.sh', 'call Acme Inc.', 'milk']);
});

test('marks never take a title over the limit', () => {
  expect(readDraft(`${'x'.repeat(MAX_TITLE_LENGTH)}...`, context).title).toHaveLength(MAX_TITLE_LENGTH);
});
