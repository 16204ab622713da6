import type { Destination } from '../../../servers/drafts/contract/draft.ts';
import type { Saved } from '../../../servers/drafts/contract/tools.ts';
import type { CallOptions, Outcome, Part, Services, StepContext, View } from '../../index.ts';
import { draftButton, draftButtons } from './buttons.ts';
import { callDrafts, readDraft } from './call.ts';
import { mayPublish } from './check/index.ts';
import { type DraftStates, draftStates, type SharedStates } from './path.ts';
import { textParts } from './preview.ts';
import { aboutDraft } from './subject.ts';
import { localized, messages } from './wording.ts';

export interface ReviewStates extends DraftStates {
  openDraft: { draft: number; destination?: Destination };
}

/** The path, for a draft that exists already. */
export function reviewStates(services: Pick<Services, 'config'>): SharedStates<ReviewStates> {
  return {
    ...draftStates(services),
    openDraft: {
      label: localized((t) => t.drafts.step.open),
      retry: { attempts: 3 },
      async run(task, { draft: number, destination }) {
        const draft = await readDraft(task, number);
        // Someone who cannot publish it does not take the review away from someone who may.
        if (draft.reviewTask && draft.reviewTask !== task.id && !mayPublish(task.person, draft, services.config())) {
          const shown = [...textParts(draft, task), ...draftButtons(draft, task.language)];
          const about = aboutDraft({ draft: number, ...draft.shown }, task.language);
          return { done: { view: { summary: draft.shown.title, parts: shown }, about } };
        }
        const label = messages(task.language).drafts.opened(number);
        await callDrafts(task, 'drafts.review', { draft: number, destination }, { label });
        if (draft.reviewTask && draft.reviewTask !== task.id) task.withdraw(draft.reviewTask);
        return { next: 'checkDraft', data: { draft: number } };
      },
    },
  };
}

/** Voids the approval that waits, whose task then shows the draft again. If none waits, this task shows it. */
export async function showAgain(
  task: StepContext,
  { draft, version }: { draft: number; version: number },
  view: View,
): Promise<Outcome<ReviewStates>> {
  const { task: reviewTask } = await callDrafts(task, 'drafts.reviewer', { draft });
  if (reviewTask) {
    task.withdraw(reviewTask);
    return { done: { view, about: aboutDraft({ draft, version }, task.language) } };
  }
  task.post(view);
  return { next: 'openDraft', data: { draft } };
}

export async function afterSaving(task: StepContext, draft: number, saved: Saved): Promise<Outcome<ReviewStates>> {
  const t = messages(task.language).drafts;
  const { version, outcome, conflict } = saved;
  const lines = outcome === 'unchanged' ? [t.unchanged(draft, version)] : [t.saved(draft, version)];
  if (conflict) lines.push(t.conflict(`<@${conflict.with}>`));
  else if (outcome === 'merged') lines.push(t.merged);
  const summary = lines.join('\n');
  const parts: Part[] = [{ kind: 'text', text: summary }];
  if (conflict) {
    parts.push(
      { kind: 'code', text: conflict.texts.map((text) => text || t.removedLines).join('\n…\n') },
      { kind: 'buttons', buttons: [draftButton(t.button.useMine, 'resolve', { draft, conflict: conflict.id })] },
    );
  }
  const view = { summary, parts };
  if (outcome !== 'unchanged') return showAgain(task, { draft, version }, view);
  return { done: { view, about: aboutDraft({ draft, version }, task.language), output: saved } };
}

export function saving({ language }: StepContext): CallOptions {
  return { label: messages(language).drafts.savedVersion };
}
