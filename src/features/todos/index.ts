import { sql } from 'kysely';
import { defineFeature, withDefaults } from '../../index.ts';
import { pausedWhileAway } from './absences.ts';
import { IS_AWAITED } from './assignments.ts';
import { settingsForm } from './forms/settings.ts';
import { addForm, editForm } from './forms/todo.ts';
import { nearDuplicate, nonWorkingDay } from './hooks.ts';
import { audienceOf } from './routing/match.ts';
import { correctTodos, todoCommand, todoRule } from './routing/rule.ts';
import { digestScreen } from './screens/digest.ts';
import { homeScreen } from './screens/home.ts';
import { listScreen } from './screens/list.ts';
import { planScreen } from './screens/plan.ts';
import { wording } from './wording/index.ts';
import { add } from './workflows/add.ts';
import { archive } from './workflows/archive.ts';
import { correct } from './workflows/correct.ts';
import { remove } from './workflows/delete.ts';
import { digest } from './workflows/digest.ts';
import { done } from './workflows/done.ts';
import { edit } from './workflows/edit.ts';
import { exportList } from './workflows/export.ts';
import { importFile } from './workflows/import.ts';
import { offer } from './workflows/offer.ts';
import { offered } from './workflows/offered.ts';
import { outsideCall } from './workflows/outside-call.ts';
import { remind } from './workflows/remind.ts';
import { pause, resume, skip } from './workflows/series.ts';
import { rezone, settings } from './workflows/settings.ts';
import { several } from './workflows/several.ts';
import { showing } from './workflows/show.ts';
import { snooze } from './workflows/snooze.ts';
import { takeBack } from './workflows/take-back.ts';
import { undo } from './workflows/undo.ts';

export const todosFeature = defineFeature({
  name: 'todos',
  wording,
  tables: {
    ownRows: {
      todo_lists: (person) => sql`list = ${person}`,
      todos: (person) => sql`list = ${person}`,
      assignments: (person) => sql`${person} in (asker, holder)`,
    },
    expiring: [
      {
        table: 'assignments',
        after: 'taskDays',
        start: '',
        goes: (before) => sql`r.updated_at < ${before} and not ${IS_AWAITED}`,
      },
      {
        table: 'todo_changes',
        after: 'taskDays',
        start: '',
        // Its id is the idempotency key of a write, which a task that is still kept may send again.
        goes: (before) => sql`r.created_at < ${before} and not exists (
          select from effects where id = case when r.id ~ '^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$' then r.id::uuid end)`,
      },
    ],
  },
  setUp: ({ db, calendar, access, words }) => ({
    workflows: withDefaults(
      {
        significance: 'chore',
        quotesOwnWords: true,
        ifOwnerIsGone: (language) => words(language).problem.ownerIsGone,
        // A button of a channel's own list is answered there, so that all see who stopped a reminder.
        audienceOf: (input, origin) => audienceOf((input as { list?: string } | null)?.list ?? null, origin),
      },
      [
        add(db),
        archive,
        correct,
        pausedWhileAway(db, digest(db)),
        done,
        edit,
        exportList,
        importFile,
        offer({ db, access }),
        offered(db),
        outsideCall,
        pause,
        pausedWhileAway(db, remind),
        remove,
        resume,
        rezone,
        settings,
        several,
        skip,
        snooze,
        takeBack(db),
        undo,
        { ...showing('home', homeScreen(db)), on: 'homeOpened', significance: 'background' },
        showing('list', listScreen),
        showing('plan', planScreen),
      ],
    ),
    commands: { todo: todoCommand },
    onEdit: correctTodos,
    lateRules: [todoRule(db)],
    screens: {
      'todo.digest': digestScreen(db),
      'todo.home': homeScreen(db),
      'todo.list': listScreen,
      'todo.plan': planScreen,
    },
    forms: { 'todo.add': addForm, 'todo.edit': editForm, 'todo.settings': settingsForm },
    hooks: [nearDuplicate, nonWorkingDay(calendar)],
    nouns: { offer: ['offer', '转交'] },
    helpTopic: 'todos',
    helpExamples: (language) => words(language).helpExamples,
    help: (language) => words(language).help,
  }),
});
