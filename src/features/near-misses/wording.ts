import { withCommonWording } from '../../index.ts';
import { nearMissesEn } from './en.ts';
import { nearMissesZh } from './zh.ts';

export const wording = { en: { nearMisses: nearMissesEn }, zh: { nearMisses: nearMissesZh } };
export const { messages, localized } = withCommonWording(wording);
export type Messages = ReturnType<typeof messages>;
