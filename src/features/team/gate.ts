import { z } from 'zod';
import { approvers, approversOf, defineWorkflow, type Part, Refusal, type Workflow } from '../../index.ts';
import { localized, messages } from './wording.ts';

export const GATE_WORKFLOW = 'gate';

export const gateSchema = z.strictObject({
  text: z.string().trim().min(1, 'Say what is to be approved').max(2000).describe('The question, as plain text'),
  by: approvers.optional().describe('Member ids, user groups and rota:NAME. By default, any member of the channel'),
  count: z.int().min(1).max(20).optional().describe('How many must approve'),
  secondPerson: z.boolean().optional().describe("The token's owner does not count"),
  expiryMinutes: z.number().positive().optional().describe('How long it waits'),
});

export type Gate = z.output<typeof gateSchema>;

/** A program asks the channel of its request, and learns the answer from how the task ends. */
export const gateWorkflow: Workflow = defineWorkflow<Gate>({
  name: GATE_WORKFLOW,
  version: 1,
  title: localized((t) => t.team.gate.title),
  audience: 'origin',
  risk: 'read',
  input: gateSchema,
  async run(task, { text, by, count, secondPerson, expiryMinutes }) {
    const t = messages(task.language).team.gate;
    const channel = task.origin.channel ?? '';
    task.retitle(text.replace(/\s+/g, ' '));
    if (!(await task.chat.canPost(channel))) throw new Refusal(t.inviteMe(channel));
    const members = by ? null : await task.chat.members(channel);
    if (members && members.length <= (count ?? 1))
      throw new Refusal(
        messages(task.language).ask.tooFewApprovers(t.title, count ?? 1, Math.max(0, members.length - 1), [
          `<#${channel}>`,
        ]),
      );
    const parts: Part[] = [
      { kind: 'note', text: t.asks(`<@${task.person.id}>`) },
      { kind: 'text', text, strong: true },
    ];
    const rule = { by: by ?? [channel], count, secondPerson };
    const approvedBy = approversOf(
      await task.approve({ view: { summary: text, parts }, calls: [], rule, expiryMinutes }),
    );
    const summary = t.approved(approvedBy.map((id) => `<@${id}>`));
    return { view: { summary, parts: [...parts.slice(1), { kind: 'text', text: summary }] }, output: { approvedBy } };
  },
});
