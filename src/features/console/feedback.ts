import { z } from 'zod';
import {
  type Button,
  type Db,
  defineHook,
  defineWorkflow,
  type Hook,
  type HookContext,
  Refusal,
  type Result,
  type Schema,
  summariseTasks,
  textView,
  type View,
  type Workflow,
} from '../../index.ts';
import { showsDraft } from '../drafts/buttons.ts';
import { localized, messages } from './wording.ts';

/** Their answers have content to judge, like those of every workflow that converses. A receipt has none. */
const JUDGED = ['report'];

export function feedbackWorkflow(db: Db): Workflow {
  return defineWorkflow<{ task: string; helpful: boolean }>({
    name: 'feedback',
    version: 1,
    access: 'everyone',
    title: localized((t) => t.console.feedback.title),
    risk: 'write',
    input: z.object({ task: z.guid(), helpful: z.boolean() }),
    start: 'save',
    async run({ person, language, now }, { task, helpful }) {
      const t = messages(language).console.feedback;
      const feedback = { taskId: task, workspace: person.workspace, person: person.id, helpful, givenAt: now };
      if (!(await saveFeedback(db, feedback))) throw new Refusal(t.gone);
      return helpful ? t.thanks : t.sorry;
    },
  });
}

export const feedbackHooks: Hook[] = [
  defineHook({
    name: 'feedback',
    tier: 'business',
    on: 'afterStep',
    when: ({ workflow, value }, context) => resultOf(workflow, value, context) !== undefined,
    run({ workflow, value }, context) {
      const result = resultOf(workflow, value, context);
      const asThumbs = context.workflows.get(workflow)?.converses;
      return result && { change: { done: { ...result, view: withControl(result.view, context, asThumbs) } } };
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

function resultOf(workflow: string, outcome: unknown, { workflows }: HookContext): Result | undefined {
  const { done } = outcome as { done?: Result | string | null };
  const converses = workflows.get(workflow)?.converses;
  if (typeof done === 'string') return converses ? { view: textView(done) } : undefined;
  return done?.view && (converses || JUDGED.includes(workflow)) ? done : undefined;
}

function withControl(view: View, { taskId, language }: HookContext, feedback?: boolean): View {
  const t = messages(language).console.feedback;
  const buttons = [true, false].map(
    (helpful): Button => ({
      label: helpful ? t.helpful : t.unhelpful,
      action: { kind: 'run', name: 'feedback', input: { task: taskId, helpful }, apart: true },
    }),
  );
  return { ...view, parts: [...view.parts, { kind: 'buttons', buttons, feedback }] };
}

/** A person's later verdict on a task replaces their earlier one. False if the workspace has no such task. */
async function saveFeedback(db: Db, feedback: Schema['feedback']): Promise<boolean> {
  const { taskId, workspace, helpful, givenAt } = feedback;
  if ((await summariseTasks(db, { id: taskId, workspace })).length === 0) return false;
  await db
    .insertInto('feedback')
    .values(feedback)
    .onConflict((conflict) => conflict.columns(['taskId', 'person']).doUpdateSet({ helpful, givenAt }))
    .execute();
  return true;
}
