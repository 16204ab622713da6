import { withCommonWording } from '../../index.ts';
import { rotasEn } from './en.ts';
import { rotasZh } from './zh.ts';

export const wording = { en: { rotas: rotasEn }, zh: { rotas: rotasZh } };
export const { messages, localized } = withCommonWording(wording);
export type Messages = ReturnType<typeof messages>;
