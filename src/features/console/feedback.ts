import { z } from 'zod';
import { AGENT_WORKFLOW } from '../../core/agents/plan.ts';
import type { Db } from '../../core/database/schema.ts';
import { Refusal } from '../../core/errors.ts';
import { defineWorkflow } from '../../core/tasks/define-workflow.ts';
import { defineHook, type Hook, type HookContext } from '../../core/types/hook.ts';
import type { Result } from '../../core/types/task.ts';
import type { Button, View } from '../../core/types/view.ts';
import type { Workflow } from '../../core/types/workflow.ts';
import { messages, worded } from '../../core/wording/index.ts';
import { saveFeedback } from './feedback-store.ts';

/** Their answers have content to judge. A receipt has none. */
const JUDGED = [AGENT_WORKFLOW, 'report'];

export function feedbackWorkflow(db: Db): Workflow {
  return defineWorkflow<{ save: { task: string; helpful: boolean } }>({
    name: 'feedback',
    version: 1,
    title: worded((t) => t.console.feedback.title),
    risk: 'write',
    input: z.object({ task: z.guid(), helpful: z.boolean() }),
    start: 'save',
    states: {
      save: {
        label: worded((t) => t.console.feedback.title),
        async run({ person, language, now }, { task, helpful }) {
          const t = messages(language).console.feedback;
          const feedback = { taskId: task, workspace: person.workspace, person: person.id, helpful, givenAt: now };
          if (!(await saveFeedback(db, feedback))) throw new Refusal(t.gone);
          return { done: helpful ? t.thanks : t.sorry };
        },
      },
    },
  });
}

export const feedbackHooks: Hook[] = [
  defineHook({
    name: 'feedback',
    tier: 'business',
    on: 'afterStep',
    only: JUDGED,
    when: ({ value }) => resultOf(value) !== undefined,
    run({ value }, context) {
      const result = resultOf(value);
      return result && { change: { done: { ...result, view: withControl(result.view, context) } } };
    },
  }),
  // A draft is judged on its preview, which is a question and not a result.
  defineHook({
    name: 'feedback',
    tier: 'business',
    on: 'beforeOutput',
    when: ({ approval, value }) => approval === true && showsDraft(value),
    run: ({ value }, context) => ({ change: withControl(value, context) }),
  }),
];

function resultOf(outcome: unknown): Result | undefined {
  const { done } = outcome as { done?: Result | string | null };
  return done && typeof done === 'object' ? done : undefined;
}

function showsDraft({ parts }: View): boolean {
  const editsDraft = ({ action }: Button): boolean => action.kind === 'form' && action.name === 'drafts.edit';
  return parts.some((part) => part.kind === 'buttons' && part.buttons.some(editsDraft));
}

function withControl(view: View, { taskId, language }: HookContext): View {
  const t = messages(language).console.feedback;
  const buttons = [true, false].map(
    (helpful): Button => ({
      label: helpful ? t.helpful : t.unhelpful,
      action: { kind: 'run', name: 'feedback', input: { task: taskId, helpful }, apart: true },
    }),
  );
  return { ...view, parts: [...view.parts, { kind: 'buttons', buttons }] };
}
