import { z } from 'zod';
import { list, pathFrom, positive, section, text } from '../../../src/lib/settings-fields.ts';
import { DIRECTIONS } from './experiment.ts';

const TOLERANCE = 'must be a difference such as 0.001, or a share such as "1%"';

const name = z.union([text, z.number().transform(String)], { error: 'must be a name' });

const tolerance = z
  .union([z.number(), z.string()], { error: TOLERANCE })
  .transform((given) => ({
    amount: Number(String(given).replace(/%$/, '') || Number.NaN),
    percent: /%$/.test(`${given}`),
  }))
  .refine(({ amount }) => amount >= 0, TOLERANCE);

const direction = z.enum(DIRECTIONS, { error: 'must be up or down' });

const mlflow = section({
  type: z.literal('mlflow'),
  url: text.refine((url) => {
    const parsed = URL.parse(url);
    return parsed && /^https?:$/.test(parsed.protocol) && !(parsed.username || parsed.password || parsed.search);
  }, 'must be an http or https address with no password or query, such as http://localhost:5000'),
  experiments: list(name, '[ranking]').optional(),
  token: text.optional(),
  username: text.optional(),
  password: text.optional(),
});

/** `folder` holds the config file, and relative paths start there. */
export function experimentSettings(folder: string) {
  const files = section({ type: z.literal('files'), path: pathFrom(folder) });
  const source = z.discriminatedUnion('type', [files, mlflow], {
    error: 'must be {type: files, path: ./runs} or {type: mlflow, url: …}',
  });
  const metric = section({ direction: direction.optional(), tolerance: tolerance.optional() });
  return {
    experiments: section({
      sources: list(source, '[{type: files, path: ./runs}]').default([]),
      baseline: name.optional(),
      baselines: z.record(z.string(), name, { error: 'must give a baseline for each project' }).default({}),
      metrics: z.record(z.string(), metric, { error: 'must be like {AUC: {tolerance: 0.001}}' }).default({}),
      stalledAfterMinutes: positive(120).default(120),
    }).prefault({}),
  };
}

export type ExperimentsConfig = z.output<ReturnType<typeof experimentSettings>['experiments']>;
export type MlflowConfig = z.output<typeof mlflow>;
export type Tolerance = z.output<typeof tolerance>;
