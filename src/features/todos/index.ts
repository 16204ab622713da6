import type { Feature } from '../../core/features/feature.ts';
import type { Parts } from '../../core/services.ts';
import { settingsForm } from './forms/settings.ts';
import { addForm, editForm } from './forms/todo.ts';
import { digestScreen } from './screens/digest.ts';
import { homeScreen } from './screens/home.ts';
import { listScreen } from './screens/list.ts';
import { planScreen } from './screens/plan.ts';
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
import { remind } from './workflows/remind.ts';
import { pause, resume, skip } from './workflows/series.ts';
import { rezone, settings } from './workflows/settings.ts';
import { showing } from './workflows/show.ts';
import { snooze } from './workflows/snooze.ts';
import { takeBack } from './workflows/take-back.ts';
import { undo } from './workflows/undo.ts';

export function todoFeature({ db }: Pick<Parts, 'db'>): Feature {
  return {
    workflows: [
      add,
      archive,
      correct,
      digest,
      done,
      edit,
      exportList,
      importFile,
      offer,
      offered,
      pause,
      remind,
      remove,
      resume,
      rezone,
      settings,
      skip,
      snooze,
      takeBack(db),
      undo,
      showing('home', homeScreen),
      showing('list', listScreen),
      showing('plan', planScreen),
    ],
    screens: { 'todo.digest': digestScreen, 'todo.home': homeScreen, 'todo.list': listScreen, 'todo.plan': planScreen },
    forms: { 'todo.add': addForm, 'todo.edit': editForm, 'todo.settings': settingsForm },
  };
}
