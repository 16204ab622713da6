import type { NewDraft } from '../../../../servers/drafts/contract/draft.ts';
import type { Services, StepContext } from '../../../index.ts';
import { documentWriter } from '../../drafts/weekly/write.ts';
import { experimentReviewer } from '../agents.ts';
import { analyseChanges, metricsOfChange, sourceOfChange, textOfChange } from '../changes/describe.ts';
import { paragraphs } from '../markdown.ts';
import { byCitation } from '../material.ts';
import { askForSections } from '../prose.ts';
import { commonValues, draftFrom, type Facts, readTemplate, type Texts, vouched } from '../template.ts';
import { messages } from '../wording.ts';
import { citationOf, type Dossier, snapshotOf, sourcesOf } from './evidence.ts';
import { sectionsOfReview } from './sections.ts';

/** Code writes a whole review. With a model, three agents add to it in turn, each reading what the last one left. */
export async function writeReview(
  { skills, agents }: Pick<Services, 'skills' | 'agents'>,
  task: StepContext,
  dossier: Dossier,
): Promise<NewDraft> {
  const { scope, material, runs, code } = dossier;
  const { language } = scope;
  const template = await readTemplate(skills, task, 'experiment-review', language);
  const sources = sourcesOf(dossier);
  const changes = code.flatMap((one) => ('change' in one ? one.change : []));
  const facts: Facts = {
    title: messages(language).documents.title.review,
    values: {
      ...commonValues(task, sources, material.gaps),
      ...sectionsOfReview({ ...dossier, sources, zone: task.person.zone }),
    },
    sources,
    metrics: [...snapshotOf(runs), ...changes.flatMap(metricsOfChange)],
    read: [...material.documents.map(({ text }) => text), ...changes.map(textOfChange)],
  };
  const bare = draftFrom(task, template, facts);
  if (!agents.available()) return bare;

  const prose: Texts = {};
  const add = async (written: Texts | null): Promise<Texts> =>
    Object.assign(prose, await vouched(task, bare, written ?? {}));
  const ask = (agent: string, job: string, headings: Texts): Promise<Texts | null> => {
    const prompt = paragraphs(job, scope.focus && `The person asked: ${scope.focus}`);
    const draft = draftFrom(task, template, facts, prose).markdown;
    return askForSections(agents, task, {
      agent,
      language,
      prompt,
      material: { draft, ...byCitation(material) },
      headings,
    });
  };
  const cited = changes.map(
    (change) => [citationOf(sourceOfChange(change), sources), change] as [number, typeof change],
  );
  await add(await analyseChanges(agents, task, cited, { language, headings: { code_change: 'What changed' } }));
  await add(
    await ask(experimentReviewer.name, 'Add to this draft of a review what its tables and lists do not say.', {
      metrics: 'Analysis',
      risks: 'Risks',
      next_steps: 'Next steps',
    }),
  );
  await add(
    await ask(documentWriter.name, 'Write one short paragraph to add to each of two sections of this draft.', {
      summary: 'Summary',
      background: 'Background',
    }),
  );
  return draftFrom(task, template, facts, prose);
}
