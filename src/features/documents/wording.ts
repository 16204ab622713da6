import { withCommonWording } from '../../index.ts';
import { wording as ofReports } from '../experiments/wording.ts';
import { documentsEn } from './en.ts';
import { documentsZh } from './zh.ts';

export const wording = { en: { documents: documentsEn }, zh: { documents: documentsZh } };
// A review says some things in a report's words.
export const { messages, localized } = withCommonWording({
  en: { ...ofReports.en, ...wording.en },
  zh: { ...ofReports.zh, ...wording.zh },
});
export type Messages = ReturnType<typeof messages>;
