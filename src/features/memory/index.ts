import { sql } from 'kysely';
import { defineFeature, withDefaults } from '../../index.ts';
import { forget } from './forget.ts';
import { list, memoryScreen } from './list.ts';
import { recallFacts } from './recall.ts';
import { remember } from './remember.ts';
import { memoryRule } from './rule.ts';
import { wording } from './wording.ts';

export const memoryFeature = defineFeature({
  name: 'memory',
  uses: ['todos'],
  wording,
  recall: recallFacts,
  tables: { ownRows: { facts: (person) => sql`${person} in (owner, author)` } },
  setUp: ({ db, words }) => ({
    workflows: withDefaults({ significance: 'chore' }, [remember(db), forget(db), list(db)]),
    rules: [memoryRule(db)],
    screens: { memory: memoryScreen(db) },
    nouns: { fact: ['fact', 'memory', '记忆'] },
    helpTopic: 'routines',
    help: (language) => [words(language).memory.help],
  }),
});
