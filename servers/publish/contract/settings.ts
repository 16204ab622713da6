import { z } from 'zod';
import { flag, members, pathFrom, section } from '../../../src/lib/settings-fields.ts';
import { yuqueSettings } from '../../yuque/contract/settings.ts';

const CHANNEL_ID = 'must be a Slack channel id, such as C012AB3CD';
const KINDS = ['yuque', 'channel', 'folder'] as const;

/** `folder` holds the config file, and relative paths start there. */
export function publishSettings(folder: string) {
  const publish = section({
    to: z.enum(KINDS, { error: `must be one of ${KINDS.join(', ')}` }).optional(),
    yuque: yuqueSettings.optional(),
    channel: z
      .string({ error: CHANNEL_ID })
      .regex(/^[CG][A-Z\d]+$/, CHANNEL_ID)
      .optional(),
    folder: pathFrom(folder).optional(),
    publishers: members.optional(),
    secondPerson: z
      .union([flag, members.min(1, 'must name someone')], {
        error: 'must be true, false or a list of members, such as [U012AB3CD]',
      })
      .default(false),
  }).refine((given) => given.to === undefined || given.to === 'folder' || given[given.to] !== undefined, {
    path: ['to'],
    error: 'names a destination that is not set up under publish',
  });
  return { publish: publish.prefault({}) };
}
