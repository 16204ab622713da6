import { decodeSlackText } from '../../lib/text/slack-entities.ts';
import type { People } from '../access/people.ts';
import type { Feature } from '../features/define-feature.ts';
import { threadKey } from '../outbox/store.ts';
import type { Services } from '../services.ts';
import { isAdmin } from '../types/access.ts';
import { REJECT } from '../types/ask.ts';
import type { AgentStatus, Thread } from '../types/chat.ts';
import type { Visitor } from '../types/person.ts';
import type { Identity } from '../types/request.ts';
import { OPEN_STATUSES } from '../types/task.ts';
import type { Action, Form, FormValues } from '../types/view.ts';
import { type ActionOutcome, type Actor, cancelTask, changeTask, resumeTask, takeOverTask } from './actions.ts';
import { answerAsk, formOfChoice } from './answers.ts';
import type { Engine } from './engine.ts';
import type { Forms } from './forms.ts';
import type { Intake } from './intake.ts';
import { SignIns } from './sign-ins.ts';
import { findAsk } from './store/asks.ts';
import { findTasks } from './store/find.ts';
import type { TaskStorage } from './store/storage.ts';
import { isRequesterIn } from './store/topics.ts';
import { type Authority, isColleague, standingIn } from './who-may.ts';

export type TaskAction =
  | { kind: 'answer'; askId: string; choice: string; values?: FormValues; text?: string }
  | Extract<Action, { taskId: string }>;

/** All that a way in may do. `act` and `formOfChoice` throw `NoAccess` for someone with no role. */
export interface TaskService {
  intake: Intake;
  forms: Forms;
  people: People;
  signIns: SignIns;
  /** Whether a reply in a channel's thread is taken as a request, though it does not mention Errand. */
  hears(who: Identity, thread: string, text: string): Promise<boolean>;
  anyoneMayClick(workflow: string): boolean;
  /** A workspace where a command's name is taken may call it /errand-dev or /my-errand. */
  commandMeantBy(typed: string): string;
  act(who: Visitor, action: TaskAction): Promise<ActionOutcome>;
  /** Slack's Stop button, pressed at the Slack time `ts`: cancels the person's tasks that converse in the thread. */
  stop(who: Identity, thread: Thread, ts: string): Promise<void>;
  formOfChoice(who: Visitor, askId: string, choice: string): Promise<Form | ActionOutcome>;
}

interface TaskServiceDependencies
  extends Authority,
    Pick<TaskService, 'intake' | 'forms' | 'people'>,
    Pick<Services, 'publicUrl'> {
  /** The features' slash commands. */
  commands: string[];
  features: Feature[];
  agentStatus: AgentStatus;
}

export function createTaskService(storage: TaskStorage, engine: Engine, deps: TaskServiceDependencies): TaskService {
  const { db, access, workflows, commands, intake, forms, people } = deps;
  const signIns = new SignIns(storage, deps);
  return {
    signIns,
    intake,
    forms,
    people,
    commandMeantBy: (typed) =>
      ['errand', ...commands].find((name) => typed === `/${name}`) ??
      commands.find((name) => typed.includes(name)) ??
      'errand',
    async hears(who, thread, text) {
      if (await isRequesterIn(db, who, thread)) return true;
      const reply = { workspace: who.workspace, thread, text: decodeSlackText(text).trim() };
      for (const feature of deps.features) if (await feature.overhears?.(reply)) return true;
      return false;
    },
    anyoneMayClick: (workflow) => workflows.get(workflow)?.anyoneMayClick === true,

    async stop(who, thread, ts) {
      const talkedIn = threadKey(thread.channel, thread.threadTs);
      for (const { id, checkpoint, request } of await findTasks(db, { ...who, talkedIn, statuses: OPEN_STATUSES })) {
        // Slack may deliver the event again, after the person has asked for something else.
        const isLater = Number(request.origin.ts) > Number(ts);
        if (checkpoint?.conversation && !isLater) await cancelTask(storage, who, id);
      }
      void engine.abortLostRuns();
      // Slack leaves the status to the app, even if there was nothing to stop.
      void deps.agentStatus.refresh(thread, who.person);
    },

    async formOfChoice(who, askId, choice) {
      await access.require(who, 'form');
      const ask = await findAsk(db, who.workspace, askId);
      if (!ask) return 'gone';
      const form = formOfChoice(
        ask,
        { ...who, ...(await standingIn(deps, who, ask, choice)) },
        choice,
        storage.clock.now(),
      );
      // It goes on record as a refused answer does.
      const isRefused = form === 'not_yours' || form === 'not_approver';
      return isRefused ? changeTask(storage, who, ask.taskId, `answer:${choice}`, async () => form) : form;
    },

    async act(who, action) {
      const actor: Actor = { ...who, isAdmin: isAdmin(await access.require(who, action.kind)) };
      if (action.kind === 'answer') {
        const { askId, choice, values, text = null } = action;
        const ask = await findAsk(db, who.workspace, askId);
        if (ask?.kind === 'sign_in' && choice !== REJECT) return signIns.sendLink(who, ask);
        return answerAsk(storage, { ...actor, ...(ask && (await standingIn(deps, who, ask, choice))) }, askId, {
          choice,
          values,
          text,
        });
      }
      const { kind, taskId } = action;
      actor.isColleague = !actor.isAdmin && (await isColleague(deps, who, taskId));
      if (kind === 'take_over') return takeOverTask(storage, actor, taskId);
      if (kind !== 'cancel') return resumeTask(storage, actor, taskId, kind);
      const outcome = await cancelTask(storage, actor, taskId);
      void engine.abortLostRuns();
      return outcome;
    },
  };
}
