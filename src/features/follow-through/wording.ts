import { withCommonWording } from '../../index.ts';
import { followThroughEn } from './en.ts';
import { followThroughZh } from './zh.ts';

export const wording = { en: followThroughEn, zh: followThroughZh };
export const { messages, localized } = withCommonWording(wording);
