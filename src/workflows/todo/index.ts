import type { Feature } from '../../domain/feature.ts';
import type { Parts } from '../parts.ts';
import { add } from './add.ts';
import { archive } from './archive.ts';
import { correct } from './correct.ts';
import { remove } from './delete.ts';
import { digest } from './digest.ts';
import { done } from './done.ts';
import { edit } from './edit.ts';
import { exportList } from './export.ts';
import { settingsForm } from './forms/settings.ts';
import { addForm, editForm } from './forms/todo.ts';
import { importFile } from './import.ts';
import { offer } from './offer.ts';
import { offered } from './offered.ts';
import { remind } from './remind.ts';
import { digestScreen } from './screens/digest.ts';
import { homeScreen } from './screens/home.ts';
import { listScreen } from './screens/list.ts';
import { planScreen } from './screens/plan.ts';
import { pause, resume, skip } from './series.ts';
import { rezone, settings } from './settings.ts';
import { showing } from './show.ts';
import { snooze } from './snooze.ts';
import { takeBack } from './take-back.ts';
import { undo } from './undo.ts';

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
