import type { Feature } from '../../core/features/feature.ts';
import type { Parts } from '../../core/services.ts';
import { defineWorkflow } from '../../core/tasks/define-workflow.ts';
import type { Screen, Workflow } from '../../core/types/workflow.ts';
import { messages, worded } from '../../core/wording/index.ts';
import { add } from './add.ts';
import { change } from './change.ts';
import { scheduledRun, schedulesFollowZone } from './hooks.ts';
import { scheduleRule } from './rule.ts';
import { runThreadRule } from './run-thread.ts';
import { listScreen, oneScreen } from './screens.ts';

export function schedulesFeature({ db, chat, agents }: Pick<Parts, 'db' | 'chat' | 'agents'>): Feature {
  const screens = { schedules: listScreen(db), schedule: oneScreen(db) };
  return {
    workflows: [add(db), change(db), list(screens.schedules)],
    rules: [runThreadRule(db), (utterance) => scheduleRule(utterance, () => agents.available())],
    screens,
    hooks: [scheduledRun(db, chat), schedulesFollowZone(db)],
    help: (language) => messages(language).schedules.help,
  };
}

function list(screen: Screen): Workflow {
  return defineWorkflow<{ read: { page?: number } }>({
    name: 'schedules',
    version: 1,
    title: worded((t) => t.schedules.title),
    risk: 'read',
    start: 'read',
    states: {
      read: { label: worded((t) => t.step.read), run: async (task, params) => ({ done: await screen(task, params) }) },
    },
  });
}
