import type { Feature } from '../../core/features/feature.ts';
import type { Parts } from '../../core/services.ts';
import { messages } from '../../core/wording/index.ts';
import { forget } from './forget.ts';
import { list, memoryScreen } from './list.ts';
import { remember } from './remember.ts';
import { memoryRule } from './rule.ts';

export function memoryFeature({ db }: Pick<Parts, 'db'>): Feature {
  return {
    workflows: [remember(db), forget(db), list(db)],
    rules: [memoryRule(db)],
    screens: { memory: memoryScreen(db) },
    help: (language) => [messages(language).memory.help],
  };
}
