import { withCommonWording } from '../../index.ts';
import { templatesEn } from './en.ts';
import { templatesZh } from './zh.ts';

export const wording = { en: { templates: templatesEn }, zh: { templates: templatesZh } };
export const { messages, localized } = withCommonWording(wording);
export type Messages = ReturnType<typeof messages>;
