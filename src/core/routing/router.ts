import { compilePatterns } from '../../features/todos/language/index.ts';
import { planEdit } from '../../features/todos/routing/edit.ts';
import { audienceOf, reply } from '../../features/todos/routing/match.ts';
import { planMessage } from '../../features/todos/routing/rule.ts';
import type { People } from '../access/people.ts';
import type { Person } from '../types/person.ts';
import type { Decision, Task } from '../types/task.ts';
import type { WaitFor } from '../types/workflow.ts';
import { type Plan, run } from './plan.ts';
import { planErrand, planTodoCommand } from './plan-command.ts';
import { type Planning, pauseIfLong } from './planning.ts';

export interface OrchestratorDependencies extends Omit<Planning, 'waitFor'> {
  people: People;
}

/** Request → decision, by explicit commands and rules first, and by a model for the rest. */
export class Orchestrator {
  readonly #deps: OrchestratorDependencies;

  constructor(deps: OrchestratorDependencies) {
    this.#deps = deps;
  }

  async decide(task: Task, person: Person, waitFor: WaitFor): Promise<Decision> {
    const { body } = task.request;
    if ('text' in body) {
      await compilePatterns();
      await pauseIfLong(body.text);
    }
    const plan = await this.#plan({ ...this.#deps, waitFor }, task, person);
    const language = person.preferences.language ?? plan.language ?? person.language;
    // Reminders and digests come in the language last used.
    if (language !== person.language && plan.workflow) await this.#deps.people.rememberLanguage(task, language);
    const workflow = plan.workflow === null ? undefined : this.#deps.workflows.get(plan.workflow);
    return {
      intent: plan.intent,
      workflow: plan.workflow,
      input: plan.input,
      audience: plan.audience ?? workflow?.audience ?? 'private',
      language,
      agent: null,
      model: null,
      skills: [],
      tools: workflow?.tools ?? [],
      risk: workflow ? (workflow.risk ?? 'destructive') : 'read',
      ...plan.chosen,
    };
  }

  #plan(deps: Planning, task: Task, person: Person): Promise<Plan> | Plan {
    const { request } = task;
    const { body } = request;
    switch (body.kind) {
      case 'run': {
        // A button of a channel's own list is answered there, so that all see who stopped a reminder.
        const { list } = (body.input ?? {}) as { list?: string | null };
        const shared = request.origin.via === 'click' && list;
        return run(body.workflow, body.input, shared ? audienceOf(list, request.origin) : undefined);
      }
      case 'refused':
        return reply({ kind: body.reason, limit: body.limit });
      case 'command':
        return body.command === 'todo'
          ? planTodoCommand(deps, request, body, person)
          : planErrand(deps, task, body, person);
      case 'text':
        return planMessage(deps, task, body, person);
      case 'edit':
        return planEdit(deps, task, body, person);
    }
  }
}
