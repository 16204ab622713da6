import { z } from 'zod';
import type { Risk } from '../../../src/core/types/tool.ts';

const moment = z.union([z.iso.date(), z.iso.datetime({ offset: true, local: true })]);

const messageSchema = z.object({
  author: z.string(),
  time: z.string().describe("In the caller's zone"),
  text: z.string().describe('With its forwarded messages, tables and the names of its files'),
  link: z.string(),
  replies: z.int().optional().describe('How many replies its thread has. Read its link for them'),
  linked: z.boolean().optional().describe('It is the message that the given link names'),
});

/** The contract of the `slack` server. */
export const SLACK_TOOLS = {
  read: {
    description:
      "Read a Slack channel's latest messages, or by its link one message with its thread. A channel's messages come without their replies: read the link of one that has some.",
    risk: 'read' as Risk,
    input: z.object({
      channel: z.string().max(200).optional().describe('Its id or #name'),
      link: z.string().max(1000).optional().describe("A message's link, in place of channel"),
      since: moment.optional().describe("The first day or time, in the person's zone"),
      until: moment.optional().describe('The last day or time'),
      query: z.string().max(200).optional().describe('Only messages that have all these words'),
      cursor: z.string().max(40).optional().describe('The nextCursor of the page before'),
    }),
    output: z.object({
      channel: z.string(),
      messages: z.array(messageSchema).describe('Oldest first'),
      nextCursor: z.string().nullable().describe("For a channel's older messages, or a thread's later ones"),
      warning: z.string().optional(),
    }),
  },
};

export type ReadArguments = z.output<typeof SLACK_TOOLS.read.input>;
export type ReadOutput = z.output<typeof SLACK_TOOLS.read.output>;
