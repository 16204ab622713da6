import type { NewDraft } from '../../../servers/drafts/contract/draft.ts';
import {
  defineWorkflow,
  inLanguage,
  type Outcome,
  Refusal,
  type Services,
  type StepContext,
  type Workflow,
} from '../../index.ts';
import { callDrafts, readDraft } from './call.ts';
import { afterSaving, type ReviewStates, reviewStates, saving } from './change.ts';
import { contentOf } from './content.ts';
import { localized, messages } from './wording.ts';

interface States extends ReviewStates {
  findRecipe: { draft: number };
  /** One state of the workflow that first wrote the draft. */
  rewrite: { draft: number; workflow: string; state: string; data: unknown };
  saveRegenerated: { draft: number; fresh: NewDraft };
}

export function regenerate(services: Pick<Services, 'config'>): Workflow {
  const stateOf = (task: StepContext, { workflow, state }: States['rewrite']) => {
    const found = task.workflows.get(workflow)?.states[state];
    if (!found) throw new Refusal(messages(task.language).drafts.cannotRegenerate);
    return found;
  };
  const goTo = (task: StepContext, data: States['rewrite'], given?: string): Outcome<States> => {
    const { label } = stateOf(task, data);
    return { next: 'rewrite', data, label: given ?? inLanguage(label, task.language) };
  };

  return defineWorkflow<States>({
    name: 'drafts.regenerate',
    version: 1,
    title: localized((t) => t.drafts.title.regenerate),
    audience: 'origin',
    risk: 'write',
    start: 'findRecipe',
    states: {
      ...reviewStates(services),
      findRecipe: {
        label: localized((t) => t.drafts.step.open),
        async run(task, { draft }) {
          const recipe = (await readDraft(task, draft)).regenerate;
          const workflow = recipe && task.workflows.get(recipe.workflow);
          if (!workflow) throw new Refusal(messages(task.language).drafts.cannotRegenerate);
          const data = workflow.input ? workflow.input.parse(recipe.input) : recipe.input;
          return goTo(task, { draft, workflow: workflow.name, state: workflow.start, data });
        },
      },
      rewrite: {
        label: localized((t) => t.drafts.title.regenerate),
        async run(task, at) {
          const { draft } = at;
          const outcome = await stateOf(task, at).run(task, at.data);
          if (!('next' in outcome)) return outcome;
          const { next, data, label } = outcome;
          return next === 'saveDraft'
            ? { next: 'saveRegenerated', data: { draft, fresh: data as NewDraft } }
            : goTo(task, { ...at, state: next, data }, label);
        },
      },
      saveRegenerated: {
        label: localized((t) => t.drafts.step.save),
        retry: { attempts: 3 },
        async run(task, { draft, fresh }) {
          return afterSaving(
            task,
            draft,
            await callDrafts(task, 'drafts.regenerate', { draft, ...contentOf(fresh) }, saving(task)),
          );
        },
      },
    },
  });
}
