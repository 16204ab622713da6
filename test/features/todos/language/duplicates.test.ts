import { expect, test } from '@jest/globals';
import { isNearDuplicate, titleKeywords } from '../../../../src/features/todos/language/index.ts';

test.each([
  ['Prepare the weekly report', 'prepare weekly reports!'],
  ['Call Mum about the invoice', 'invoice: call Mum'],
  ['Renew the passport', 'Renew passprot'],
  ['water the plants', 'watering plants'],
  ['准备周报', '准备一下周报'],
])('"%s" and "%s" are one to-do', (a, b) => {
  expect([isNearDuplicate(a, b), isNearDuplicate(b, a)]).toEqual([true, true]);
  expect(titleKeywords(a).some((keyword) => b.toLowerCase().includes(keyword))).toBe(true);
});

test.each([
  ['Review PR 1130', 'Review PR 1131'],
  ['file report X17', 'file report X18'],
  ['move 3 to 5', 'move 5 to 3'],
  ['buy milk', 'buy silk'],
  ['call Mum', 'call Mum back'],
  ['call <@U1>', 'call <@U2>'],
  ['draft plan A', 'draft plan'],
  ['写周报', '写月报'],
])('"%s" and "%s" are two', (a, b) => {
  expect([isNearDuplicate(a, b), isNearDuplicate(b, a)]).toEqual([false, false]);
});
