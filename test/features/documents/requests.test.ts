import { expect, test } from '@jest/globals';
import { takePicks } from '../../../src/features/documents/language/document-picks.ts';
import { asksForWritten, readAsked } from '../../../src/features/documents/language/documents.ts';
import type { Bot } from '../../support/bot.ts';
import { useBot } from '../todos/support.ts';
import { hears } from './support.ts';

let bot: Bot;
useBot((started) => {
  bot = started;
});

async function workflowFor(text: string): Promise<string | null | undefined> {
  const person = bot.newPerson();
  await hears(bot, person, text);
  const task = bot.db.selectFrom('tasks').select('decision').where('person', '=', person.id);
  return (await task.executeTakeFirstOrThrow()).decision?.workflow;
}

test.each([
  ["Write a review of today's experiments and publish it to Yuque after I confirm", 'review'],
  ["Based on today's results, write an experiment review", 'review'],
  ['Can you draft a review of DIN vs DeepFM, focusing on speed?', 'review'],
  ['write up a post-mortem for run high-lr', 'review'],
  ["review today's experiments", 'review'],
  ['write a short review of the attention run', 'review'],
  ['把今天的实验写成复盘', 'review'],
  ['review run high-lr', 'review'],
  ["Write up today's experiments", 'review'],
  ['复盘一下今天的实验', 'review'],
  ['帮我给 DIN 写一篇复盘，参考 docs/plan.md', 'review'],
  ['生成代码变更总结', 'code-change-summary'],
  ['write a code change summary for the app repo', 'code-change-summary'],
  ['Draft a PRD: saved searches. We launch on Friday.', 'prd'],
  ['帮我写一份深色模式的PRD', 'prd'],
  ['根据 docs/mcp.md 生成调研报告', 'research-report'],
])('"%s" starts %s', async (text, workflow) => {
  expect(await workflowFor(text)).toBe(workflow);
});

test.each([
  'write the PRD by Friday',
  'write the PRD',
  'review run sheet',
  '总结代码改动发给老板',
  '写一份搜索的PRD发给老板',
  'write a PRD for onboarding and send it to legal',
  'write a PRD for search tomorrow 3pm',
  'write the PRD review notes',
  'review the experiment tomorrow',
  'remind me to write an experiment review',
  'write an experiment review on Friday',
  'write a review of the restaurant',
  'write a review of PR-123',
  'write a review of the experiment design doc',
  'summarise the code changes tomorrow',
  'write a research report on pricing next week',
  '明天写实验复盘',
  '写实验复盘，周五之前',
  '写项目复盘',
  '写需求文档',
  'Search the docs folder for MCP, fetch https://example.com/mcp and write me a summary',
])('"%s" is left to the other rules', async (text) => {
  expect(await workflowFor(text)).not.toMatch(/^(?:review|prd|research-report|code-change-summary)$/);
});

test.each([
  [
    'on MCP from <http://notes.md|notes.md> and <https://a.example/x.md|a.example/x.md>',
    ['notes.md'],
    ['https://a.example/x.md'],
  ],
  [
    'on MCP using "my notes.pdf", docs/ and https://a.example/b_(c).',
    ['my notes.pdf', 'docs/'],
    ['https://a.example/b_(c)'],
  ],
  ['on MCP from the docs folder', ['docs'], []],
  ['on MCP 参考docs/方案.docx和docs/b.md', ['docs/方案.docx', 'docs/b.md'], []],
])('the files and pages in "%s"', (text, paths, pages) => {
  expect(takePicks(text)).toEqual({ paths, pages, rest: expect.stringMatching(/^on MCP ?\.?$/) });
});

test.each([
  ['Please write a PRD for A/B testing and publish it to Yuque', 'A/B testing'],
  ['Using docs/a.md, write a research report about Node.js', 'Node.js'],
  ['根据 docs/a.md，写一份关于向量检索的调研报告', '向量检索'],
])('the subject of "%s"', (text, topic) => {
  expect(asksForWritten(readAsked(text).rest)?.topic).toBe(topic);
});
