import { withCommonWording } from '../../index.ts';
import { toolsEn } from './en.ts';
import { toolsZh } from './zh.ts';

export const wording = { en: toolsEn, zh: toolsZh };
export const { messages, localized } = withCommonWording(wording);
export type Messages = ReturnType<typeof messages>;
