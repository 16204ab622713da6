import { withCommonWording } from '../../index.ts';
import { statusEn } from './en.ts';
import { statusZh } from './zh.ts';

export const wording = { en: statusEn, zh: statusZh };
export const { messages, localized } = withCommonWording(wording);
export type Messages = ReturnType<typeof messages>;
