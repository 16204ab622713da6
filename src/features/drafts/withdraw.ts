import { livePublications, type Publication } from '../../../servers/drafts/contract/draft.ts';
import {
  type Db,
  defineWorkflow,
  findTask,
  OPEN_STATUSES,
  Refusal,
  type Services,
  type StepContext,
  type View,
  type Workflow,
} from '../../index.ts';
import { callDrafts, readDraft } from './call.ts';
import { mayPublish } from './check/index.ts';
import { placeName } from './destination.ts';
import { localized, messages } from './wording.ts';

/** Long enough for the second to wait its turn. */
const DOUBLE_CLICK_MS = 10_000;

interface States {
  findPublications: { draft: number };
  /** Each place has its own approval. */
  withdrawPublication: { draft: number; left: Publication[]; told: string[] };
}

/** The button works any number of times, so a double click makes two tasks. Only the first should ask. */
async function isSecondClick(db: Db, { id, person, origin, now }: StepContext, draft: number): Promise<boolean> {
  if (origin.via !== 'click') return false;
  const first = await findTask(db, {
    workspace: person.workspace,
    person: person.id,
    before: id,
    statuses: OPEN_STATUSES,
    requestHas: { body: { workflow: 'drafts.withdraw', input: { draft } } },
    createdSince: new Date(now.getTime() - DOUBLE_CLICK_MS),
  });
  return first !== undefined;
}

export function withdraw({ db, config }: Pick<Services, 'db' | 'config'>): Workflow {
  return defineWorkflow<States>({
    name: 'drafts.withdraw',
    version: 1,
    title: localized((t) => t.drafts.title.withdraw),
    audience: 'origin',
    risk: 'destructive',
    tools: ['drafts.read', 'publish.withdraw', 'yuque.withdraw'],
    start: 'findPublications',
    states: {
      findPublications: {
        label: localized((t) => t.drafts.step.open),
        async run(task, input) {
          if (await isSecondClick(db, task, input.draft)) return { done: null };
          const t = messages(task.language).drafts;
          const draft = await readDraft(task, input.draft);
          const left = livePublications(draft).reverse();
          if (left.length === 0) throw new Refusal(t.problem.not_published);
          if (!mayPublish(task.person, draft, config())) throw new Refusal(t.mayNotWithdraw);
          return { next: 'withdrawPublication', data: { draft: draft.number, left, told: [] } };
        },
      },
      withdrawPublication: {
        label: localized((t) => t.drafts.step.withdraw),
        retry: { attempts: 3 },
        async run(task, { draft, left: [publication, ...left], told }) {
          if (!publication) return { done: told.join('\n') };
          const t = messages(task.language).drafts;
          const { id, version, destination, url } = publication;
          const now = await readDraft(task, draft, version);
          // A later version has the same slug and file, and nobody approved withdrawing that.
          const later = livePublications(now).filter((other) => other.id !== id);
          const isReplaced = now.publications.some((other) => other.id === id && other.status === 'replaced');
          if (isReplaced || later.some((other) => other.place === publication.place))
            throw new Refusal(t.problem.not_current);

          const place = placeName(destination, config().publish, task.language);
          const summary = t.askWithdraw(now.shown.title, version, place);
          const details = `${url}\n${t.withdrawal[destination.kind]}`;
          const view: View = {
            summary,
            parts: [
              { kind: 'text', text: summary, strong: true },
              { kind: 'text', text: details },
            ],
          };
          const options = {
            label: `${t.title.withdraw}: ${now.shown.title}, ${place}`,
            approval: { view, danger: true },
          };
          const lines = [t.withdrawn(now.shown.title, place)];
          if (destination.kind === 'yuque') {
            const { output } = await task.call('yuque.withdraw', { slug: publication.place }, options);
            if (output?.unlisted === false) lines.push(t.stillListed);
          } else {
            const args = { draft, publication: id, language: task.language };
            lines.push(...((await callDrafts(task, 'publish.withdraw', args, options)).leftOver ?? []));
          }
          return {
            next: 'withdrawPublication',
            data: { draft, left, told: [...told, ...lines] },
            label: t.step.withdraw,
          };
        },
      },
    },
  });
}
