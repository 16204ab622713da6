import { z } from 'zod';
import {
  type Agent,
  defineWorkflow,
  FinalError,
  fillPlaceholders,
  needsModel,
  Refusal,
  type Services,
  type Workflow,
} from '../../index.ts';
import { linesOf } from '../../lib/markdown/text.ts';
import type { Language } from '../../lib/text/language.ts';
import { decodeSlackText } from '../../lib/text/slack-entities.ts';
import { DRAFT_PATH_TOOLS, type DraftStates, draftStates } from '../drafts/path.ts';
import { offerForm } from './form.ts';
import { documentInput } from './input.ts';
import { asksForWritten, readAsked, type WrittenKind } from './language/documents.ts';
import { plain } from './markdown.ts';
import { byCitation, type Chosen, type Material, readMaterial, searchFiles } from './material.ts';
import { askForSections } from './prose.ts';
import { commonValues, draftFrom, readTemplate, type Texts } from './template.ts';
import { localized, messages } from './wording.ts';

const MAX_TITLE_LENGTH = 80;

const input = documentInput.extend({ topic: z.string().optional() });
type Input = z.infer<typeof input>;
type Brief = Chosen & { topic: string; language: Language; destination: Input['destination'] };

interface States extends DraftStates {
  collect: Input;
  write: { brief: Brief; material: Material };
}

export interface WrittenDocument {
  /** Names the workflow and its skill. */
  kind: WrittenKind;
  agent: Agent;
  /** It is written from files and pages, and not from the request alone. */
  needsSources: boolean;
}

/** A document that a model writes into the outline of a skill's template. */
export function writtenDocument(
  services: Pick<Services, 'config' | 'skills' | 'agents'>,
  { kind, agent, needsSources }: WrittenDocument,
): Workflow {
  return defineWorkflow<States>({
    name: kind,
    version: 1,
    title: localized((t) => t.documents.title[kind]),
    command: kind === 'prd' ? 'prd' : 'research',
    audience: 'origin',
    risk: 'write',
    tools: ['files.list', 'files.read', 'files.search', 'web.fetch', ...DRAFT_PATH_TOOLS],
    input,
    start: 'collect',
    states: {
      collect: {
        label: localized((t) => t.documents.step.read),
        repeatable: true,
        async run(task, given) {
          const t = messages(task.language).documents;
          if (!services.agents.available()) throw new Refusal(needsModel(task, t.needsModel[kind]));
          const brief = briefOf(given, task.language);
          const isUnsourced = brief.paths.length + brief.pages.length + brief.files.length === 0;
          if (isUnsourced && !brief.topic) return { done: offerForm(task, t.needsTopic, kind, brief) };
          if (isUnsourced && needsSources && services.config().files)
            brief.paths = await searchFiles(task, brief.topic);
          const material = await readMaterial(task, services.config(), brief, brief.language);
          if (material.documents.length === 0 && (needsSources || !brief.topic)) {
            return { done: offerForm(task, [...material.gaps, t.needsSources].join('\n'), kind, brief) };
          }
          return { next: 'write', data: { brief, material } };
        },
      },
      write: {
        label: localized((t) => t.documents.step.write),
        async run(task, { brief, material }) {
          const { topic, language, destination } = brief;
          const t = messages(language).documents;
          const template = await readTemplate(services.skills, task, kind, language);
          const { documents, gaps } = material;
          const sources = documents.map(({ title, url }) => ({ title, url }));
          const [subject = ''] = (topic || sources.map(({ title }) => title).join(', ')).split(/[\n。：]|[.:]\s/, 1);
          const known = commonValues(task, sources, sources.length > 0 ? gaps : [t.fromRequestAlone, ...gaps]);
          known.topic = plain(subject, MAX_TITLE_LENGTH);

          const headings = headingsOfBlanks(template.text, known);
          const prompt = topic ? `The person's request: ${topic}` : 'The subject is that of the material.';
          const commission = { agent: agent.name, language, prompt, material: byCitation(material), headings };
          const prose = await askForSections(services.agents, task, commission);
          if (!prose) throw new FinalError(messages(task.language).documents.modelFailed);

          const values = { ...Object.fromEntries(Object.keys(headings).map((name) => [name, ''])), ...known };
          const read = [topic, ...documents.map(({ text }) => text)];
          const draft = draftFrom(task, template, { title: t.title[kind], values, sources, metrics: [], read }, prose);
          return { next: 'saveDraft', data: { ...draft, destination, regenerate: { workflow: kind, input: brief } } };
        },
      },
      ...draftStates(services),
    },
  });
}

function briefOf({ text = '', files = [], ...given }: Input, language: Language): Brief {
  const { rest, paths, pages, destination } = readAsked(decodeSlackText(text));
  const topic = asksForWritten(rest)?.topic ?? rest.replace(/^(?:(?:report )?(?:on|about|for|of) |关于 ?)/i, '');
  return { topic, paths, pages, files, language, destination, ...given };
}

/** Each placeholder that code does not fill is the model's to write, under the heading that it has in the template. */
function headingsOfBlanks(template: string, known: Texts): Texts {
  const headings: Texts = {};
  let above: string | null = null;
  for (const { text, heading } of linesOf(template)) {
    if (heading) above = heading.level > 1 ? fillPlaceholders(heading.title, known).text : null;
    for (const name of fillPlaceholders(text, known).missing) {
      headings[name] ??= above ?? name;
      above = null;
    }
  }
  return headings;
}
