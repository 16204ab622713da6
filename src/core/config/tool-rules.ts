import { z } from 'zod';
import { conditionsSchema } from '../../lib/conditions.ts';
import { flag, list, positive, section, text } from '../../lib/settings-fields.ts';

const WHO = 'must be a member id such as U012AB3CD, a user group id such as S012AB3CD, or "rota:NAME"';

export const approvers = list(
  z.string({ error: WHO }).regex(/^(?:[UWS]\w+|[a-z]+:[\p{L}\d_-]+)$/u, WHO),
  '[U012AB3CD]',
).min(1, 'must name someone');

const COUNT = 'must be a number of people, such as 2';

export const approvalFields = {
  by: approvers.optional(),
  count: z.int(COUNT).min(0, COUNT).max(20, 'must be at most 20').optional(),
  secondPerson: flag.optional(),
};

export const approvalRuleSchema = section({ when: conditionsSchema.optional(), ...approvalFields }).refine(
  ({ by, count = 1 }) => !by || by.some((name) => !/^[UW]/.test(name)) || new Set(by).size >= count,
  'needs more people than it names',
);

export const approvalsSchema = list(approvalRuleSchema, '[{when: {env: prod}, by: [U012AB3CD]}]');

const rule = section({
  waive: flag.optional(),
  approvers: approvers.optional(),
  approvals: approvalsSchema
    .refine((rules) => rules.every(({ count }) => count !== 0), 'cannot have a count of 0. Use waive')
    .optional(),
  secondPerson: flag.optional(),
  expiryMinutes: positive(30).optional(),
  lock: text.optional(),
  publishes: flag.optional(),
  allowed_agents: list(text, '[researcher]').optional(),
});

export type ToolRule = z.output<typeof rule>;

/** By `server.tool`, or a pattern. */
export const toolRulesSchema = z
  .record(z.string(), rule, { error: 'must map tools to rules, such as {wiki.delete_page: {secondPerson: true}}' })
  .default({});
