import { withCommonWording } from '../../index.ts';
import { runbooksEn } from './en.ts';
import { runbooksZh } from './zh.ts';

export const wording = { en: { runbooks: runbooksEn }, zh: { runbooks: runbooksZh } };
export const { messages, localized } = withCommonWording(wording);
export type Messages = ReturnType<typeof messages>;
