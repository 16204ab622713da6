import { z } from 'zod';
import { list, pathFrom } from '../../lib/settings-fields.ts';

/** `folder` holds the config file, and relative paths start there. */
export function extensionSettings(folder: string) {
  return {
    extensions: list(pathFrom(folder), '[./my-workflows.ts]').default([]),
    /** Each feature checks its own section, once its module has loaded. */
    features: z
      .record(z.string(), z.unknown(), { error: 'must map the names of features to their settings' })
      .default({}),
  };
}
