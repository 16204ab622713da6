import { join } from 'node:path';
import { HookRunner } from '../core/hooks/hook-runner.ts';
import { hookAlerts } from '../core/outbox/alerts.ts';
import { startDeliveryReports } from '../core/outbox/delivery-reports.ts';
import { Orchestrator } from '../core/routing/router.ts';
import { rulesOf } from '../core/routing/rules.ts';
import { CrashWitness } from '../core/tasks/crash-witness.ts';
import { Engine } from '../core/tasks/engine.ts';
import { Forms } from '../core/tasks/forms.ts';
import { createDesk, type Desk } from '../core/tasks/task-service.ts';
import { startScheduler } from '../core/timers/scheduler.ts';
import { createCallTool } from '../core/tools/call-tool.ts';
import type { Features } from './features.ts';
import type { Foundation } from './foundation.ts';
import type { Start } from './options.ts';
import type { BuiltParts } from './parts.ts';

const DAY_MS = 86_400_000;
const STEP_GRACE_MS = 10_000;

/** Sets tasks, timers and the outbox going. Returns what the ways in may do with them. */
export async function startEngine(
  { settings, options, onStop }: Start,
  { storage, sender, live, database: { embedded } }: Foundation,
  parts: BuiltParts,
  features: Features,
): Promise<{ desk: Desk; fireTimers(): void }> {
  const { db, clock, log, chat, config, access, host, agents, workflows, intake, people } = parts;
  const hooks = new HookRunner(features.hooks, hookAlerts(parts.tellAdmins, log));
  const callTool = createCallTool({ db, host, hooks, config });
  const rules = rulesOf(features.all);
  const orchestrator = new Orchestrator({ ...storage, people, workflows, rules, agents, calendar: live.calendar });
  const engine = new Engine({
    ...storage,
    access,
    log,
    chat,
    people,
    hooks,
    callTool,
    workflows,
    screens: features.screens,
    witness: new CrashWitness(join(settings.home, 'recovering'), log),
    cardAfterMs: options.cardAfterMs ?? 500,
    get askExpiryMs() {
      return config().approvalExpiryDays * DAY_MS;
    },
    decide: (task, person, waitFor) => orchestrator.decide(task, person, waitFor),
  });
  onStop(() => engine.stop(STEP_GRACE_MS));
  await storage.queue.open();
  intake.feed(engine);
  await sender.start(embedded);
  await engine.start();
  const scheduler = startScheduler(storage, engine, { embedded, log });
  onStop(scheduler.stop);
  const reports = startDeliveryReports({ ...storage, log, tellAdmins: parts.tellAdmins });
  onStop(reports.stop);
  sender.events.on('awaited', scheduler.fireTimers).on('trouble', reports.wake);

  const forms = new Forms({ access, db, clock, log, callTool, forms: features.forms });
  const desk = createDesk(storage, engine, { access, intake, people, forms, workflows });
  return { desk, fireTimers: scheduler.fireTimers };
}
