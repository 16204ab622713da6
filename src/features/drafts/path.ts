import type { NewDraft } from '../../../servers/drafts/contract/draft.ts';
import {
  NotApproved,
  type Outcome,
  Refusal,
  type Services,
  type State,
  type StepContext,
  textView,
} from '../../index.ts';
import { attach, fileStem } from './attach.ts';
import { draftButtons } from './buttons.ts';
import { callDrafts, readDraft } from './call.ts';
import { checkText } from './check/index.ts';
import type { Problem } from './check/problem.ts';
import { withShortQuote } from './check/wording.ts';
import { contentOf } from './content.ts';
import { destinationFor, publishCall } from './destination.ts';
import { preview, SHOWN_LENGTH } from './preview.ts';
import { type Candidate, publishVersion, receipt } from './publish.ts';
import { aboutDraft } from './subject.ts';
import { localized, messages } from './wording.ts';

export interface DraftStates {
  saveDraft: NewDraft;
  checkDraft: { draft: number };
  review: Candidate & { problems: Problem[] };
  approved: Candidate & { approver: string };
  publish: Candidate;
  published: Candidate & { url: string };
  archived: Candidate & { url: string };
}

/** States that lead only to each other, and so fit into any workflow that has them all. */
export type SharedStates<States> = {
  [Name in keyof States]: Omit<State<never, never>, 'run'> & {
    run(task: StepContext, data: States[Name]): Promise<Outcome<States>>;
  };
};

/** For a workflow's `tools`. */
export const DRAFT_PATH_TOOLS = [
  'drafts.create',
  'drafts.read',
  'drafts.approve',
  'drafts.archive',
  'publish.publish',
  'yuque.publish',
];

const retry = { attempts: 3 };

/**
 * Draft saved → wait for review → approved → publish → published → archived. A workflow spreads these among its own
 * states, and goes to `saveDraft`.
 */
export function draftStates({ config }: Pick<Services, 'config'>): SharedStates<DraftStates> {
  return {
    saveDraft: {
      label: localized((t) => t.drafts.step.save),
      retry,
      async run(task, given) {
        const { kind, destination = null, regenerate = null } = given;
        const args = { ...contentOf(given), kind, destination, regenerate, shared: task.inChannel };
        const label = messages(task.language).drafts.savedDraft(given.title);
        return { next: 'checkDraft', data: await callDrafts(task, 'drafts.create', args, { label }) };
      },
    },

    // Fixes what is to be approved, so that `review`, run again after the answer, asks the same.
    checkDraft: {
      label: localized((t) => t.drafts.step.review),
      retry,
      async run(task, data) {
        const { step, moved } = messages(task.language).drafts;
        const draft = await readDraft(task, data.draft);
        if (draft.reviewTask !== task.id) return { done: moved(draft.number) };
        const { version, title, markdown } = draft.shown;
        if (markdown.length > SHOWN_LENGTH) attach(task, fileStem(title, version), 'md', markdown);
        const destination = destinationFor(draft.destination, config().publish);
        const problems = (await checkText(draft)).map(withShortQuote);
        return {
          next: 'review',
          data: { ...data, version, destination, problems },
          label: step.review,
          ahead: [step.approved, step.publish],
        };
      },
    },

    review: {
      label: localized((t) => t.drafts.step.review),
      retry,
      async run(task, { problems, ...candidate }) {
        const t = messages(task.language);
        const { destination } = candidate;
        const draft = await readDraft(task, candidate.draft, candidate.version);
        const view = await preview(task, draft, { destination, problems }, config());
        return orReviewAgain(task, candidate, async () => {
          const { by } = await task.approve({
            view,
            calls: [publishCall(draft, destination, task.language)],
            approve: t.drafts.button.publish,
            reject: t.button.cancel,
            shared: task.inChannel,
            about: aboutDraft({ ...candidate, title: draft.shown.title }, task.language),
          });
          return { next: 'approved', data: { ...candidate, approver: by }, ahead: [] };
        });
      },
    },

    approved: {
      label: localized((t) => t.drafts.step.approved),
      retry,
      run: (task, { approver, ...candidate }) =>
        orReviewAgain(task, candidate, async () => {
          const { draft, version } = candidate;
          const label = messages(task.language).drafts.recordedApproval(version);
          await callDrafts(task, 'drafts.approve', { draft, version, approver }, { label });
          return { next: 'publish', data: candidate };
        }),
    },

    publish: {
      label: localized((t) => t.drafts.step.publish),
      retry,
      run: (task, candidate) =>
        orReviewAgain(task, candidate, async () => {
          const url = await publishVersion(task, candidate, config());
          return { next: 'published', data: { ...candidate, url } };
        }),
    },

    published: {
      label: localized((t) => t.drafts.step.published),
      retry,
      async run(task, data) {
        const draft = await readDraft(task, data.draft, data.version);
        const { title, version, markdown } = draft.shown;
        // The card is far up the thread by now, so the link is a message of its own.
        const view = receipt(task, draft, data, config());
        task.post({ ...view, parts: [...view.parts, ...draftButtons(draft, task.language)] });
        if (data.destination.kind === 'folder') attach(task, `${fileStem(title, version)}-published`, 'md', markdown);
        return { next: 'archived', data };
      },
    },

    archived: {
      label: localized((t) => t.drafts.step.archived),
      retry,
      async run(task, data) {
        const { draft: number, version, url } = data;
        const draft = await readDraft(task, number, version);
        // It was edited while it was being published, so that version needs its review.
        if (draft.latest !== version) return { next: 'checkDraft', data: { draft: number } };
        await callDrafts(task, 'drafts.archive', { draft: number, version });
        const about = aboutDraft({ ...data, title: draft.shown.title }, task.language, 'published');
        return { done: { view: receipt(task, draft, data, config()), about, output: { draft: number, version, url } } };
      },
    },
  };
}

/** An edit takes an approval back, and a refusal can be put right: either way the draft is shown again. */
async function orReviewAgain(
  task: StepContext,
  { draft }: Candidate,
  step: () => Promise<Outcome<DraftStates>>,
): Promise<Outcome<DraftStates>> {
  try {
    return await step();
  } catch (error) {
    if (error instanceof Refusal) task.post(textView(error.message));
    else if (!(error instanceof NotApproved && error.reason === 'withdrawn')) throw error;
    const label = messages(task.language).drafts.step.review;
    return { next: 'checkDraft', data: { draft }, label, failed: true };
  }
}
