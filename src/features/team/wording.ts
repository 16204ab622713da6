import { withCommonWording } from '../../index.ts';
import { teamEn } from './en.ts';
import { teamZh } from './zh.ts';

export const wording = { en: { team: teamEn }, zh: { team: teamZh } };
export const { messages, localized } = withCommonWording(wording);
export type Messages = ReturnType<typeof messages>;
