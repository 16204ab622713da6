import type { Language } from '../../features/todos/language/reading.ts';
import { en } from './en.ts';
import { zh } from './zh.ts';

export type Messages = typeof en;

export function messages(language: Language): Messages {
  return language === 'zh' ? zh : en;
}

/** A workflow's title or a step's label, from the catalogue. */
export function worded(pick: (t: Messages) => string): (language: Language) => string {
  return (language) => pick(messages(language));
}
