import { withCommonWording } from '../../index.ts';
import { experimentsEn } from './en.ts';
import { experimentsZh } from './zh.ts';

export const wording = { en: { experiments: experimentsEn }, zh: { experiments: experimentsZh } };
export const { messages, localized } = withCommonWording(wording);
export type Messages = ReturnType<typeof messages>;
