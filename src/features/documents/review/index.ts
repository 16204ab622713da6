import { defineWorkflow, type Services, type Workflow } from '../../../index.ts';
import { DRAFT_PATH_TOOLS, type DraftStates, draftStates } from '../../drafts/path.ts';
import { offerForm } from '../form.ts';
import { readMaterial } from '../material.ts';
import { localized, messages } from '../wording.ts';
import { compareRuns, readCode, readLogs } from './collect.ts';
import { type ReviewInput, reviewInput, scopeOf } from './context.ts';
import type { Dossier } from './evidence.ts';
import { writeReview } from './write.ts';

const ASKS_TO_CHOOSE = /^(?:choose|pick|select|选择)$/i;
const reading = { repeatable: true, retry: { attempts: 2 } };

interface States extends DraftStates {
  context: ReviewInput;
  metrics: Omit<Dossier, 'runs' | 'logs' | 'code'>;
  logs: Omit<Dossier, 'logs' | 'code'>;
  diff: Omit<Dossier, 'code'>;
  draft: Dossier;
}

export function experimentReview(services: Pick<Services, 'db' | 'config' | 'skills' | 'agents'>): Workflow {
  return defineWorkflow<States>({
    name: 'review',
    version: 1,
    title: localized((t) => t.documents.title.review),
    command: 'review',
    audience: 'origin',
    risk: 'write',
    tools: [
      ...['runs', 'report', 'upload', 'compare', 'log'].map((name) => `experiments.${name}`),
      ...['git.repositories', 'git.log', 'git.diff', 'files.list', 'files.read', 'web.fetch'],
      ...DRAFT_PATH_TOOLS,
    ],
    input: reviewInput,
    start: 'context',
    states: {
      context: {
        label: localized((t) => t.documents.step.context),
        retry: { attempts: 2 },
        async run(task, input) {
          const t = messages(task.language);
          if (ASKS_TO_CHOOSE.test(input.text ?? ''))
            return { done: offerForm(task, t.documents.review.choose, 'review', {}) };
          const { scope, gaps } = await scopeOf(services.db, task, input);
          const material = await readMaterial(task, services.config(), scope, scope.language);
          // Regenerate, which alone gives a language, has made this offer already.
          const told = t.documents.review.covers(scope.runs.join(t.experiments.separator));
          if (!input.language) task.post(offerForm(task, told, 'review', scope).view);
          return { next: 'metrics', data: { scope, material: { ...material, gaps: [...gaps, ...material.gaps] } } };
        },
      },
      metrics: {
        label: localized((t) => t.documents.step.metrics),
        ...reading,
        run: async (task, data) => ({ next: 'logs', data: { ...data, runs: await compareRuns(task, data.scope) } }),
      },
      logs: {
        label: localized((t) => t.documents.step.logs),
        ...reading,
        run: async (task, data) => ({ next: 'diff', data: { ...data, logs: await readLogs(task, data.runs) } }),
      },
      diff: {
        label: localized((t) => t.documents.step.diff),
        ...reading,
        async run(task, data) {
          const code = await readCode(task, data.scope, data.runs, Boolean(services.config().git));
          return { next: 'draft', data: { ...data, code } };
        },
      },
      draft: {
        label: localized((t) => t.documents.step.write),
        async run(task, dossier) {
          const { scope } = dossier;
          const draft = await writeReview(services, task, dossier);
          const regenerate = { workflow: 'review', input: scope };
          return { next: 'saveDraft', data: { ...draft, destination: scope.destination, regenerate } };
        },
      },
      ...draftStates(services),
    },
  });
}
