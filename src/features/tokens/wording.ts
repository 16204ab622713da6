import { withCommonWording } from '../../index.ts';
import { tokensEn } from './en.ts';
import { tokensZh } from './zh.ts';

export const wording = { en: { tokens: tokensEn }, zh: { tokens: tokensZh } };
export const { messages, localized } = withCommonWording(wording);
export type Messages = ReturnType<typeof messages>;
