import { withCommonWording } from '../../index.ts';
import { consoleEn } from './en.ts';
import { consoleZh } from './zh.ts';

export const wording = { en: { console: consoleEn }, zh: { console: consoleZh } };
export const { messages, localized } = withCommonWording(wording);
export type Messages = ReturnType<typeof messages>;
