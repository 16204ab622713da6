import type { z } from 'zod';
import { amount, list, pathFrom, section, text, yesOrNo } from '../../../src/lib/settings-fields.ts';

export const filesSettings = (folder: string) =>
  section({
    roots: list(pathFrom(folder), '[./notes]').min(1, 'must name a folder'),
    exclude: list(text, '[".*", "*.key"]').default(['.*', 'node_modules']),
    readOnly: yesOrNo,
    maxMegabytes: amount(20, 200),
  });

export type FilesConfig = z.output<ReturnType<typeof filesSettings>>;
