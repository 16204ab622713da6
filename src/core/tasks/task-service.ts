import type { Access } from '../access/access.ts';
import type { People } from '../access/people.ts';
import { isAdmin } from '../types/access.ts';
import type { Visitor } from '../types/person.ts';
import type { Identity } from '../types/request.ts';
import type { Action, Form, FormValues } from '../types/view.ts';
import type { Workflows } from '../types/workflow.ts';
import { type ActionOutcome, type Actor, answerAsk, cancelTask, formOfChoice, retryTask } from './actions.ts';
import type { Engine } from './engine.ts';
import type { Forms } from './forms.ts';
import type { Intake } from './intake.ts';
import { findAsk } from './store/asks.ts';
import type { TaskStorage } from './store/storage.ts';
import { isRequesterIn } from './store/topics.ts';

export type TaskAction =
  | { kind: 'answer'; askId: string; choice: string; values?: FormValues; text?: string }
  | Extract<Action, { taskId: string }>;

/** All that a way in may do. `act` and `formOfChoice` throw `NoAccess` for someone with no role. */
export interface TaskService {
  intake: Intake;
  forms: Forms;
  people: People;
  isRequesterIn(who: Identity, thread: string): Promise<boolean>;
  anyoneMayClick(workflow: string): boolean;
  /** A workspace where a command's name is taken may call it /errand-dev or /my-errand. */
  commandMeantBy(typed: string): string;
  act(who: Visitor, action: TaskAction): Promise<ActionOutcome>;
  formOfChoice(who: Visitor, askId: string, choice: string): Promise<Form | ActionOutcome>;
}

interface TaskServiceDependencies extends Pick<TaskService, 'intake' | 'forms' | 'people'> {
  access: Access;
  workflows: Workflows;
  /** The features' slash commands. */
  commands: string[];
}

export function createTaskService(
  storage: TaskStorage,
  engine: Engine,
  { access, workflows, commands, ...shared }: TaskServiceDependencies,
): TaskService {
  /** An ask names those who could decide it when it was made. Slack is asked here, outside any transaction. */
  async function hasLostRight(who: Visitor, askId: string): Promise<boolean> {
    const ask = await findAsk(storage.db, who.workspace, askId);
    if (ask?.status !== 'pending' || !ask.deciders.includes(who.person) || ask.deciders.join() === ask.requester)
      return false;
    return !(await access.mayDecide(who, ask));
  }

  return {
    ...shared,
    commandMeantBy: (typed) =>
      ['errand', ...commands].find((name) => typed === `/${name}`) ??
      commands.find((name) => typed.includes(name)) ??
      'errand',
    isRequesterIn: (who, thread) => isRequesterIn(storage.db, who, thread),
    anyoneMayClick: (workflow) => workflows.get(workflow)?.anyoneMayClick === true,
    async formOfChoice(who, askId, choice) {
      await access.require(who, 'form');
      return formOfChoice(storage, who, askId, choice);
    },
    async act(who, action) {
      const actor: Actor = { ...who, isAdmin: isAdmin(await access.require(who, action.kind)) };
      if (action.kind === 'answer') {
        const { askId, choice, values, text = null } = action;
        const decider = { ...actor, hasLostRight: await hasLostRight(who, askId) };
        return answerAsk(storage, decider, askId, { choice, values, text });
      }
      if (action.kind === 'retry') return retryTask(storage, actor, action.taskId);
      const outcome = await cancelTask(storage, actor, action.taskId);
      void engine.abortLostRuns();
      return outcome;
    },
  };
}
