import { withCommonWording } from '../../index.ts';
import { adminEn } from './en.ts';
import { adminZh } from './zh.ts';

export const wording = { en: adminEn, zh: adminZh };
export const { messages, localized } = withCommonWording(wording);
export type Messages = ReturnType<typeof messages>;
