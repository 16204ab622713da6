import { defineFeature, withDefaults } from '../../index.ts';
import { add } from './add.ts';
import { change } from './change.ts';
import { scheduledRun, schedulesFollowZone } from './hooks.ts';
import { runThreadRule, scheduleRule } from './rule.ts';
import { list, listScreen, oneScreen } from './screens.ts';
import { wording } from './wording.ts';

export const schedulesFeature = defineFeature({
  name: 'schedules',
  uses: ['todos', 'templates'],
  wording,
  setUp({ db, chat, agents, words }) {
    const screens = { schedules: listScreen(db), schedule: oneScreen(db) };
    return {
      workflows: withDefaults({ significance: 'setup' }, [add(db), change(db), list(screens.schedules)]),
      commandWords: ['schedule', 'schedules'],
      wrappingRules: [runThreadRule(db), (utterance) => scheduleRule(utterance, () => agents.available())],
      screens,
      hooks: [scheduledRun(db, chat), schedulesFollowZone(db)],
      nouns: { schedule: ['schedule', '定时任务'] },
      helpTopic: 'routines',
      help: (language) => words(language).schedules.help,
    };
  },
});
