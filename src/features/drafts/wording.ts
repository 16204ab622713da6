import { withCommonWording } from '../../index.ts';
import { draftsEn } from './en.ts';
import { draftsZh } from './zh.ts';

export const wording = { en: { drafts: draftsEn }, zh: { drafts: draftsZh } };
export const { messages, localized } = withCommonWording(wording);
export type Messages = ReturnType<typeof messages>;
