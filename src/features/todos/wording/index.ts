import { withCommonWording } from '../../../index.ts';
import { todosEn } from './en.ts';
import { todosZh } from './zh.ts';

export const wording = { en: todosEn, zh: todosZh };
export const { messages, localized } = withCommonWording(wording);
export type Messages = ReturnType<typeof messages>;
