import { withCommonWording } from '../../index.ts';
import { assistantEn } from './en.ts';
import { assistantZh } from './zh.ts';

export const wording = { en: assistantEn, zh: assistantZh };
export const { messages, localized } = withCommonWording(wording);
export type Messages = ReturnType<typeof messages>;
