import { z } from 'zod';
import { flag, list, members, section } from '../../lib/settings-fields.ts';
import { PERSONAL_KINDS, USUAL_KINDS } from '../../lib/text/personal-data.ts';

const PLACE = 'must be a channel id, such as C012AB3CD, or "direct"';

const agentRule = section({
  enabled: flag.optional(),
  people: members.optional(),
  channels: list(
    z.string({ error: PLACE }).regex(/^(?:[CG][A-Z\d]+|direct)$/, PLACE),
    '[C012AB3CD, direct]',
  ).optional(),
});

export type AgentRule = z.output<typeof agentRule>;

const kind = z.enum(PERSONAL_KINDS, { error: `must be one of ${PERSONAL_KINDS.join(', ')}` });

const guardrails = section({
  /** By an agent's name, or a pattern. */
  agents: z
    .record(z.string().min(1), agentRule, { error: 'must map agents to rules, such as {researcher: {people: [U012]}}' })
    .default({}),
  personalData: list(kind, '[email, phone]').default(USUAL_KINDS),
  injection: z.enum(['note', 'stop', 'off'], { error: 'must be note, stop or off' }).default('note'),
});

export function guardrailSettings(_folder: string) {
  return { guardrails: guardrails.prefault({}) };
}
