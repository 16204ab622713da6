import { expect, test } from '@jest/globals';
import { readMemoryRequest, tellsSecret } from '../../../src/features/memory/language.ts';

const context = { now: new Date('2026-10-19T12:00:00Z'), zone: 'UTC' };
const read = (text: string) => readMemoryRequest(text, context);

test.each([
  ['Remember that my baseline is DeepFM', 'my baseline is DeepFM'],
  ['please  remember: I write in British English.', 'I write in British English.'],
  ['Could you remember that I have two cats?', 'I have two cats'],
  ['remember my usual project is CTR', 'my usual project is CTR'],
  ['Remember, I’m vegetarian', 'I’m vegetarian'],
  ['keep in mind that standup is at 9:30', 'standup is at 9:30'],
  ['Remember that my birthday is March 3', 'my birthday is March 3'],
  ['remember this:\nline one\nline two', 'line one\nline two'],
  ['记住我的基线是 DeepFM', '我的基线是 DeepFM'],
  ['请帮我记住：我每周五写周报', '我每周五写周报'],
  ['記住，我對花生過敏', '我對花生過敏'],
  ['记住周报要用中文写', '周报要用中文写'],
])('%s is a private fact', (text, fact) => {
  expect(read(text)).toEqual({ kind: 'remember', fact, shared: false });
});

test.each([
  ['remember for this channel that we ship on Tuesdays', 'we ship on Tuesdays'],
  ['For the team, remember: the baseline is DIN', 'the baseline is DIN'],
  ['帮大家记住：周二发版', '周二发版'],
])('%s is shared', (text, fact) => {
  expect(read(text)).toEqual({ kind: 'remember', fact, shared: true });
});

test.each([
  ['forget that my baseline is DeepFM.', 'my baseline is DeepFM', true],
  ['Forget what I told you about cats', 'cats', true],
  ['forget everything about me', null, true],
  ['forget about my baseline, please', 'my baseline', false],
  ['忘掉我的基线', '我的基线', true],
  ['把周报的事忘了吧', '周报的事', false],
  ['忘掉所有记忆', null, true],
])('%s forgets', (text, about, sure) => {
  expect(read(text)).toEqual({ kind: 'forget', about, sure });
});

test.each([
  ['What do you remember?', ''],
  ['what do you know about me', ''],
  ['what do you remember about my baseline?', 'my baseline'],
  ['你记得什么？', ''],
  ['你还记得关于周报的哪些事', '周报'],
])('%s recalls', (text, about) => {
  expect(read(text)).toEqual({ kind: 'recall', about });
});

test.each([
  'remember to call Mum tomorrow',
  "don't forget the milk",
  'remember the milk',
  'remember my keys',
  'remember the rent is due Friday',
  'remember that I need to pay the rent',
  'remember that I have a dentist appointment tomorrow',
  'remember: call the bank at 3pm',
  'remember that bug from last week?',
  'remind me to forget about it',
  'forget it',
  'forget that',
  'forget the dentist reminder',
  'forget #3',
  'forgetting curve notes Friday',
  'fix the memory leak',
  '记住明天交房租',
  '记住明天下午三点是面试',
  '记住买牛奶',
  '记住了',
  '记得周五写周报',
  '别忘了买牛奶',
  '忘记带钥匙了',
])('%s is not about memory', (text) => {
  expect(read(text)).toBeNull();
});

test.each([
  ['my password is swordfish', true],
  ['the PIN for my card is 1234', true],
  ['我的密码是芝麻开门', true],
  ['my password is in the vault', false],
  ['our password policy is strict', false],
])('%s tells a secret: %s', (fact, tells) => {
  expect(tellsSecret(fact)).toBe(tells);
});
