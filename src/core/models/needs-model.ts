import { maySetUp } from '../types/access.ts';
import type { Reader } from '../types/workflow.ts';
import { messages } from '../wording/index.ts';

/** Says that no model is set. Only someone who could set one is told how. */
export function needsModel({ language, person }: Pick<Reader, 'language' | 'person'>, why?: string): string {
  const t = messages(language).agents;
  return [why ?? t.needsModel, maySetUp(person) ? t.howToSetModel : t.askForModel].join(language === 'zh' ? '' : ' ');
}
