import { builtInAgents } from '../agents/index.ts';
import { createAccess } from '../context/access.ts';
import { People } from '../context/people.ts';
import { skillFolders } from '../context/skills/folders.ts';
import { SkillLibrary } from '../context/skills/library.ts';
import type { Workflow } from '../domain/workflow.ts';
import { newId } from '../infra/ids.ts';
import { createAlerts, type TellAdmins } from '../orchestration/alerts.ts';
import { Intake } from '../orchestration/intake.ts';
import { AgentRuntime } from '../runtime/agents/index.ts';
import type { ToolHost } from '../tools/host.ts';
import type { Parts } from '../workflows/parts.ts';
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
