import { expect, test } from '@jest/globals';
import { usualOf } from '../../../src/features/experiments/language/experiment-facts.ts';
import { looksLikeResults } from '../../../src/features/experiments/language/experiment-files.ts';
import { asksForReport, readReportRequest } from '../../../src/features/experiments/language/experiments.ts';

test.each([
  "Look at today's experiments, anything wrong?",
  'How did last night’s training runs go?',
  'experiment report',
  'check the experiments against DeepFM, only if something is wrong',
  'Any regressions in the experiments for project ads?',
  'compare DIN with the baseline',
  '帮我查看今天的实验报表，看看有没有异常',
  '今天的实验跑得怎么样？',
  '查看实验报表，只在有异常时通知我',
])('asks for a report: %s', (text) => expect(asksForReport(text)).toBe(true));

test.each([
  'remind me to review the experiment tomorrow',
  'check the experiments tomorrow',
  'write experiment report',
  'send the experiment report to finance',
  'run the experiment',
  'add check experiments to my list',
  'write weekly report Friday',
  '明天查看实验报表',
  '基于今天的实验结果，生成一篇实验复盘，确认后发布到语雀',
])('does not: %s', (text) => expect(asksForReport(text)).toBe(false));

test.each([
  ['DIN wide-2 vs DeepFM', { names: ['DIN', 'wide-2'], baseline: 'DeepFM', quiet: false }],
  ['project ads metrics: AUC, gAUC', { names: [], project: 'ads', metrics: ['AUC', 'gAUC'] }],
  ["today, but only tell me if there's a problem", { names: [], quiet: true }],
  ['以 DeepFM 为基线，只在有异常时', { names: [], baseline: 'DeepFM', quiet: true }],
  ['compare DIN with DeepFM', { baseline: 'DeepFM' }],
  ['anything wrong?', { names: [], quiet: false }],
])('reads %s', (text, expected) => expect(readReportRequest(text)).toMatchObject(expected));

test('the newest fact on each matter holds', () => {
  const facts = [
    'I track expenses',
    '我的基线是 DIN',
    'my baseline is DeepFM',
    'my usual project is ads.',
    'I care about gAUC and AUC',
  ];
  expect(usualOf(facts)).toEqual({ baseline: 'DIN', project: 'ads', metrics: ['gAUC', 'AUC'] });
});

test.each([
  ['Model,gAUC\nDIN,0.66', true],
  ['task,model,accuracy\nsst,bert,0.91', true],
  ['"Step","a - train/loss"\n"0","2.5"', true],
  ['Title,Due\nFix loss,2026-11-01\nReach AUC 0.75,', false],
  ['Task,Score\nPay rent,1.5', false],
  ['TYPE,CONTENT,PRIORITY\ntask,Check loss,1\ntask,Ship 1.2,1', false],
])('results or to-dos: %j', (head, expected) => expect(looksLikeResults(head, true)).toBe(expected));
