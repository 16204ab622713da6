import { z } from 'zod';
import { pairs, positive, section, text } from '../../lib/settings-fields.ts';

export const MODEL_ID = /^(anthropic|openai|azure|google)\/(\S+)$/;

const model = text.regex(MODEL_ID, 'must be anthropic/NAME, openai/NAME, azure/NAME or google/NAME');
const PRICE = 'must be US dollars for a million tokens, such as 3';
const dollars = z.coerce.number({ error: PRICE }).min(0, PRICE);
const seconds = (usual: number): z.ZodDefault<z.ZodType<number>> =>
  positive(usual).pipe(z.number().max(3600, 'must be at most 3600')).default(usual);

const endpoint = section({
  url: text.optional(),
  key: text.optional(),
  /** What the server calls the model, where that is not the NAME in its id. */
  name: text.optional(),
  api: z.enum(['chat', 'responses'], { error: 'must be chat or responses' }).optional(),
  headers: pairs,
  /** Laid over the body of each request. */
  options: z.record(z.string(), z.unknown(), { error: 'must hold fields of the request' }).default({}),
});
const price = section({
  input: dollars,
  output: dollars,
  cachedInput: dollars.optional(),
  cacheWrite: dollars.optional(),
});

const models = section({
  strong: model.optional(),
  cheap: model.optional(),
  fallback: model.optional(),
  endpoints: z
    .record(model, endpoint, { error: 'must map models to their settings, such as {openai/NAME: {url: …}}' })
    .default({}),
  prices: z
    .record(z.string(), price, {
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

/** Any header may be a gateway's key, whatever it is called. */
export function secretsOfModels({ endpoints }: ModelSettings): string[] {
  return Object.values(endpoints).flatMap(({ key = '', headers, url = '' }) => {
    const query = [...(URL.parse(url)?.searchParams ?? [])].filter(([name]) => name !== 'api-version');
    const values = [key, ...Object.values(headers), ...query.map(([, value]) => value)];
    return values.flatMap((value) => [value, value.replace(/^(?:Bearer|Basic|Token) +/i, '')]);
  });
}

export function modelSettings(_folder: string) {
  return { models: models.prefault({}) };
}
