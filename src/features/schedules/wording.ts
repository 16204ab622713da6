import { withCommonWording } from '../../index.ts';
import { schedulesEn } from './en.ts';
import { schedulesZh } from './zh.ts';

export const wording = { en: { schedules: schedulesEn }, zh: { schedules: schedulesZh } };
export const { messages, localized } = withCommonWording(wording);
export type Messages = ReturnType<typeof messages>;
