import type { Access } from '../access/access.ts';
import type { People } from '../access/people.ts';
import type { PeopleIn } from '../access/people-in.ts';
import type { HookRunner } from '../hooks/hook-runner.ts';
import type { Logger } from '../logger.ts';
import type { ToolHost } from '../tools/host.ts';
import type { CallTool } from '../tools/scope.ts';
import type { AgentStatus, Chat } from '../types/chat.ts';
import type { Person } from '../types/person.ts';
import type { Decision, TaskRecord } from '../types/task.ts';
import type { Screen, WaitFor, Workflows } from '../types/workflow.ts';
import type { CrashWitness } from './crash-witness.ts';
import type { TaskStorage } from './store/storage.ts';

/** What the engine is given to run tasks with. */
export interface Runtime extends TaskStorage {
  log: Logger;
  chat: Chat;
  agentStatus: AgentStatus;
  people: People;
  access: Access;
  hooks: HookRunner;
  host: ToolHost;
  callTool: CallTool;
  workflows: Workflows;
  peopleIn: PeopleIn;
  screens: Record<string, Screen>;
  witness: CrashWitness;
  cardAfterMs: number;
  askExpiryMs: number;
  router: { decide(task: TaskRecord, person: Person, waitFor: WaitFor): Promise<Decision> };
}
