import { z } from 'zod';
import { positive, section, text } from '../../lib/settings-fields.ts';

export const MODEL_ID = /^(anthropic|openai)\/(\S+)$/;

const model = text.regex(MODEL_ID, 'must be anthropic/NAME or openai/NAME');
const PRICE = 'must be US dollars for a million tokens, such as 3';
const dollars = z.coerce.number({ error: PRICE }).min(0, PRICE);
const seconds = (usual: number): z.ZodDefault<z.ZodType<number>> =>
  positive(usual).pipe(z.number().max(3600, 'must be at most 3600')).default(usual);

const models = section({
  strong: model.optional(),
  cheap: model.optional(),
  fallback: model.optional(),
  prices: z
    .record(z.string(), section({ input: dollars, output: dollars }), {
      error: 'must map models to prices, such as {openai/NAME: {input: 3, output: 15}}',
    })
    .default({}),
  timeoutSeconds: seconds(120),
  routingSeconds: seconds(20),
  maxOutputTokens: positive(8192).transform(Math.ceil).default(8192),
  /** What the memories and earlier results may take of a prompt. */
  contextTokens: positive(12_000).default(12_000),
  /** For one task. */
  limits: section({
    turns: positive(30).default(30),
    tokens: positive(400_000).default(400_000),
    dollars: positive(2).default(2),
    minutes: positive(15).default(15),
  }).prefault({}),
});

export type ModelSettings = z.output<typeof models>;

export function modelSettings(_folder: string) {
  return { models: models.prefault({}) };
}
