import type { Access } from '../context/access.ts';
import type { People } from '../context/people.ts';
import type { Chat } from '../domain/chat.ts';
import type { Person } from '../domain/person.ts';
import type { Decision, Task } from '../domain/task.ts';
import type { Screen, WaitFor, Workflow } from '../domain/workflow.ts';
import type { HookRunner } from '../hooks/hook-runner.ts';
import type { Logger } from '../infra/logger.ts';
import type { CallTool } from '../tools/scope.ts';
import type { CrashWitness } from './crash-witness.ts';
import type { TaskStorage } from './task-run.ts';

/** What the engine is given to run tasks with. */
export interface Runtime extends TaskStorage {
  log: Logger;
  chat: Chat;
  people: People;
  access: Access;
  hooks: HookRunner;
  callTool: CallTool;
  workflows: Map<string, Workflow>;
  screens: Record<string, Screen>;
  witness: CrashWitness;
  cardAfterMs: number;
  askExpiryMs: number;
  decide(task: Task, person: Person, waitFor: WaitFor): Promise<Decision>;
}
