import type { Registry } from '../../../console/contract.ts';
import type { Services } from '../../../core/services.ts';
import type { TaskService } from '../../../core/tasks/task-service.ts';
import type { Hook } from '../../../core/types/hook.ts';
import type { Workflows } from '../../../core/types/workflow.ts';
import { shorten } from '../../../core/wording/format.ts';
import { messages } from '../../../core/wording/index.ts';
import { describeRecurrence } from '../../../lib/time/recurrence.ts';
import { schedulesIn, templatesIn } from './history/recurring.ts';
import { wordingFor } from './names.ts';
import type { Session } from './session.ts';

const DESCRIPTION_LENGTH = 300;

export interface RegistryDependencies extends Pick<Services, 'db' | 'host' | 'agents' | 'skills'> {
  tasks: TaskService;
  workflows: Workflows;
  hooks: Hook[];
}

export async function readRegistry(deps: RegistryDependencies, { who, scope }: Session): Promise<Registry> {
  const { db, tasks, host, workflows, agents, hooks } = deps;
  const [{ language }, { skills, skipped }, templates, schedules] = await Promise.all([
    tasks.people.load(who),
    deps.skills.current(),
    templatesIn(db, scope),
    schedulesIn(db, scope),
  ]);
  const { nameOf, plain, said } = await wordingFor(db, who.workspace, [templates, schedules]);
  const { problem } = messages(language).skills;
  return {
    servers: host.servers().map((server) => ({
      name: server.name,
      state: server.health().state,
      // It holds the tail of the server's stderr, which may mention other people's calls.
      problem: scope.person === null ? plain(server.health().problem) : '',
      tools: (scope.person === null ? [...server.tools.values()] : host.shownTo(scope.person, server)).map(
        ({ name, risk, description }) => ({
          name,
          risk,
          description: shorten(description, DESCRIPTION_LENGTH),
        }),
      ),
    })),
    workflows: [...workflows.values()]
      .map(({ name, title, version, command, states }) => ({
        name,
        version,
        title: typeof title === 'string' ? title : title(language),
        command: command ?? null,
        states: Object.keys(states),
      }))
      .sort((a, b) => a.name.localeCompare(b.name)),
    agents: agents.declarations.map(({ name, description, instructions, tier, tools = [], skills = [] }) => ({
      name,
      description: description ?? shorten(instructions, DESCRIPTION_LENGTH),
      tier: tier ?? null,
      tools,
      skills,
    })),
    skills: skills.map(({ name, description, version, warnings }) => ({
      name,
      description,
      version,
      warnings: warnings.map((warning) => warning(problem)),
    })),
    skippedSkills: skipped.map(({ label, reason }) => ({ name: label, reason: reason(problem) })),
    hooks: hooks.map(({ name, on, tier, only = [] }) => ({ name, on, tier, only })),
    templates: templates.map(({ id, name, person, recipe, parameters }) => ({
      id,
      name,
      owner: nameOf(person),
      words: said(recipe.words.text),
      parameters: parameters.map((parameter) => parameter.name),
    })),
    schedules: schedules.map(({ id, person, text, series, status, nextAt }) => ({
      id,
      owner: nameOf(person),
      words: said(text),
      repeat: series.rule && describeRecurrence(series.rule, language),
      paused: status === 'paused',
      nextAt: nextAt?.toISOString() ?? null,
    })),
  };
}
