import type { Language } from '../../lib/text/language.ts';
import { en } from './en.ts';
import { zh } from './zh.ts';

/** The words that the core says, and those that any feature may: buttons, steps, dates. */
export type Messages = typeof en;

export interface Catalogue<Words> {
  messages(language: Language): Words;
  /** A workflow's title or a step's label. */
  localized(pick: (t: Words) => string): (language: Language) => string;
}

/** A feature's wording together with the common words. A section that both have holds the entries of both. */
export function withCommonWording<Own extends object>(own: { en: Own; zh?: NoInfer<Own> }): Catalogue<Messages & Own> {
  const join = (common: Record<string, object>, added: Own): Messages & Own => {
    const sections = Object.entries(added).map(([name, words]) => [
      name,
      name in common ? { ...common[name], ...words } : words,
    ]);
    return { ...common, ...Object.fromEntries(sections) };
  };
  const all = { en: join(en, own.en), zh: join(zh, own.zh ?? own.en) };
  const messages = (language: Language): Messages & Own => (language === 'zh' ? all.zh : all.en);
  return { messages, localized: (pick) => (language) => pick(messages(language)) };
}

const common: Catalogue<Messages> = withCommonWording({ en: {} });
export const messages = common.messages;
export const localized = common.localized;
