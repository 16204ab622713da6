import { z } from 'zod';
import { flag, list, members, positive, section, text } from '../../lib/settings-fields.ts';

const rule = section({
  waive: flag.optional(),
  approvers: members.min(1, 'must name someone').optional(),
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
