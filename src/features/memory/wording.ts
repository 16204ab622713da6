import { withCommonWording } from '../../index.ts';
import { memoryEn } from './en.ts';
import { memoryZh } from './zh.ts';

export const wording = { en: { memory: memoryEn }, zh: { memory: memoryZh } };
export const { messages, localized } = withCommonWording(wording);
export type Messages = ReturnType<typeof messages>;
