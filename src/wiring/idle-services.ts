import { DummyDriver, Kysely, PostgresAdapter, PostgresIntrospector, PostgresQueryCompiler } from 'kysely';
import pino from 'pino';
import { AgentRuntime } from '../core/agents/runtime.ts';
import { systemClock } from '../core/clock.ts';
import type { Config } from '../core/config/config-file.ts';
import type { Schema } from '../core/database/schema.ts';
import type { Services } from '../core/services.ts';
import { SkillLibrary } from '../core/skills/library.ts';
import { ToolHost } from '../core/tools/host.ts';
import { WEEKENDS_ONLY } from '../lib/calendar/work-calendar.ts';

/** Services with an empty database, no Slack, no server and no model: enough to set features up, and to route. */
export function idleServices(config: Config): Services {
  const db = new Kysely<Schema>({
    dialect: {
      createAdapter: () => new PostgresAdapter(),
      createDriver: () => new DummyDriver(),
      createIntrospector: (kysely) => new PostgresIntrospector(kysely),
      createQueryCompiler: () => new PostgresQueryCompiler(),
    },
  });
  const log = pino({ level: 'silent' });
  const shared = {
    db,
    clock: systemClock,
    log,
    config: () => config,
    host: new ToolHost(),
    skills: new SkillLibrary([], log),
  };
  const noModels = {
    ...config,
    models: { ...config.models, strong: undefined, cheap: undefined, fallback: undefined },
  };
  return {
    ...shared,
    workspace: '',
    calendar: WEEKENDS_ONLY,
    publicUrl: () => '',
    commit: absent<Pick<Services, 'commit'>>('The database').commit,
    agents: new AgentRuntime({ ...shared, config: () => noModels, env: {}, agents: [], recalls: [] }),
    chat: absent<Services['chat']>('Slack', { names: async () => new Map() }),
    access: absent('Slack'),
  };
}

/** Each of its methods throws, but for those that are `given`. */
function absent<Service extends object>(name: string, given: Partial<Service> = {}): Service {
  const fail = (): never => {
    throw new Error(`${name} cannot be reached while Errand is not running.`);
  };
  return new Proxy({} as Service, { get: (_target, key) => given[key as keyof Service] ?? fail });
}
