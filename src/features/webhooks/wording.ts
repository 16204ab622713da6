import { withCommonWording } from '../../index.ts';
import { webhooksEn } from './en.ts';
import { webhooksZh } from './zh.ts';

export const wording = { en: { webhooks: webhooksEn }, zh: { webhooks: webhooksZh } };
export const { messages, localized } = withCommonWording(wording);
export type Messages = ReturnType<typeof messages>;
