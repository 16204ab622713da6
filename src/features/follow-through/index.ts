import { defineFeature, withDefaults } from '../../index.ts';
import { assign } from './assign.ts';
import { assigned, assignedScreen } from './assigned.ts';
import { away, back } from './away.ts';
import { calendar, calendarForm, calendarRoute, calendarScreen } from './calendar.ts';
import { late, news } from './notices.ts';
import { nudge } from './nudge.ts';
import { commandRule, messageRule } from './rules.ts';
import { wording } from './wording.ts';

/** What one has asked of others, absences, and the calendar feed. */
export const followThroughFeature = defineFeature({
  name: 'follow-through',
  uses: ['todos', 'rotas'],
  wording,
  setUp(services) {
    const { db, words } = services;
    return {
      workflows: withDefaults({ significance: 'chore', quotesOwnWords: true }, [
        assign(services),
        assigned(db),
        away(db),
        back(db),
        calendar(db),
        late(db),
        news(services),
        nudge(services),
      ]),
      subcommands: { todo: commandRule(db) },
      rules: [messageRule(db)],
      routes: { 'GET /calendar/:file': calendarRoute(services) },
      screens: { 'todo.assigned': assignedScreen(db), 'todo.calendar': calendarScreen(db) },
      forms: { 'todo.calendar': calendarForm(services) },
      helpTopic: 'team',
      help: (language) => words(language).help,
    };
  },
});
