import { createAccess } from '../core/access/access.ts';
import { People } from '../core/access/people.ts';
import { AgentRuntime } from '../core/agents/index.ts';
import { createAlerts, type TellAdmins } from '../core/outbox/alerts.ts';
import type { Parts } from '../core/services.ts';
import { skillFolders } from '../core/skills/folders.ts';
import { SkillLibrary } from '../core/skills/library.ts';
import { Intake } from '../core/tasks/intake.ts';
import type { ToolHost } from '../core/tools/host.ts';
import type { Workflow } from '../core/types/workflow.ts';
import { builtInAgents } from '../features/assistant/agents/index.ts';
import { newId } from '../lib/ids.ts';
import type { Foundation } from './foundation.ts';
import type { Start } from './options.ts';

export interface BuiltParts extends Parts {
  workflows: Map<string, Workflow>;
  intake: Intake;
  people: People;
  tellAdmins: TellAdmins;
  useSkillFolders(configured: string[]): void;
}

/** What features and routes are made from. */
export function buildParts(
  { settings, options, onStop }: Start,
  { clock, log, chat, live, extensions, installation, storage }: Foundation,
  { host, publicUrl }: { host: ToolHost; publicUrl(): string },
): BuiltParts {
  const { db } = storage;
  const { config } = live;
  const intake = new Intake(clock, () => config().requestsPerMinute);
  const people = new People({
    db,
    chat,
    clock,
    onZoneChange: async ({ workspace, person }) => {
      const body = { kind: 'run', workflow: 'todo.rezone', input: {} } as const;
      const origin = { via: 'task', channel: null, direct: true } as const;
      await intake.submit({ key: `zone:${newId()}`, workspace, person, origin, body });
    },
  });
  const access = createAccess({ db, log, chat, clock, people, config });
  const tellAdmins = createAlerts({
    ...storage,
    log,
    people,
    admins: () => access.admins(),
    workspace: installation.workspace,
  });

  // The library reads this list anew each time it loads.
  const folders = skillFolders(settings.skills, process.cwd());
  const skills = new SkillLibrary(folders, log);
  onStop(() => skills.close());
  skills.reload();
  const useSkillFolders = (configured: string[]): void => {
    folders.splice(0, Infinity, ...skillFolders(configured, process.cwd()));
    skills.reload();
  };

  const declared = [...builtInAgents, ...extensions.agents, ...(options.agents ?? [])];
  const agents = new AgentRuntime({ db, clock, log, env: settings.env, config, host, skills, agents: declared });
  const parts = { db, clock, log, chat, config, access, publicUrl, host, skills, agents };
  return { ...parts, workflows: new Map(), intake, people, tellAdmins, useSkillFolders };
}
