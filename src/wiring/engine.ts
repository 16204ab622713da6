import { join } from 'node:path';
import { createPeopleIn } from '../core/access/people-in.ts';
import type { Registry } from '../core/features/registry.ts';
import { HookRunner } from '../core/hooks/hook-runner.ts';
import { hookAlerts } from '../core/outbox/alerts.ts';
import { startDeliveryReports } from '../core/outbox/delivery-reports.ts';
import { Router, type TaskActions } from '../core/routing/router.ts';
import { cancelTask } from '../core/tasks/actions.ts';
import { answerAsk } from '../core/tasks/answers.ts';
import { CrashWitness } from '../core/tasks/crash-witness.ts';
import { Engine } from '../core/tasks/engine.ts';
import { Forms } from '../core/tasks/forms.ts';
import { Intake } from '../core/tasks/intake.ts';
import { createTaskService, type TaskService } from '../core/tasks/task-service.ts';
import { startScheduler } from '../core/timers/scheduler.ts';
import { createCallTool } from '../core/tools/call-tool.ts';
import type { Start } from './options.ts';
import type { AllServices } from './services.ts';

const DAY_MS = 86_400_000;
const STEP_GRACE_MS = 10_000;

/** Sets tasks, timers and the outbox going. Returns what the ways in may do with them. */
export async function startEngine(
  { settings, options, onStop }: Start,
  services: AllServices,
  registry: Registry,
): Promise<{ tasks: TaskService; fireTimers(): void }> {
  const { db, clock, log, chat, config, calendar, access, host, people, storage, sender, tellAdmins } = services;
  const { embedded } = services.database;
  const { features, workflows, commands } = registry;
  const peopleIn = createPeopleIn(access, registry.groups);
  const hooks = new HookRunner(registry.hooks, hookAlerts(tellAdmins, log));
  const callTool = createCallTool({ db, clock, host, hooks, config });
  const actions: TaskActions = {
    answer: (...given) => answerAsk(storage, ...given),
    cancel: (...given) => cancelTask(storage, ...given),
  };
  const router = new Router({ db, chat, actions, calendar, features, workflows });
  const engine = new Engine({
    ...storage,
    access,
    log,
    chat,
    agentStatus: services.agentStatus,
    people,
    hooks,
    host,
    callTool,
    workflows,
    peopleIn,
    screens: registry.screens,
    witness: new CrashWitness(join(settings.home, 'recovering'), log),
    cardAfterMs: options.cardAfterMs ?? 500,
    get askExpiryMs() {
      return config().approvalExpiryDays * DAY_MS;
    },
    router,
  });
  onStop(() => engine.stop(STEP_GRACE_MS));
  await storage.queue.open();
  await sender.start(embedded);
  await engine.start();
  const scheduler = startScheduler(storage, engine, { embedded, log });
  onStop(scheduler.stop);
  const reports = startDeliveryReports({ ...storage, log, tellAdmins });
  onStop(reports.stop);
  sender.events.on('awaited', scheduler.fireTimers).on('trouble', reports.wake);

  const forms = new Forms({ access, db, clock, log, callTool, workflows, peopleIn, forms: registry.forms });
  const intake = new Intake(engine, clock, () => config().requestsPerMinute);
  const tasks = createTaskService(storage, engine, {
    ...services,
    intake,
    forms,
    workflows,
    peopleIn,
    commands,
    features,
  });
  return { tasks, fireTimers: scheduler.fireTimers };
}
