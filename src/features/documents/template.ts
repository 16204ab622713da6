import type { NewDraft, Source } from '../../../servers/drafts/contract/draft.ts';
import {
  fillPlaceholders,
  findSkill,
  Refusal,
  readSkillFile,
  type SkillLibrary,
  type StepContext,
} from '../../index.ts';
import { filledHeadings, linesOf, titleOf } from '../../lib/markdown/text.ts';
import type { Language } from '../../lib/text/language.ts';
import { hideSecrets } from '../../lib/text/secrets.ts';
import { today } from '../../lib/time/due.ts';
import { checkText } from '../drafts/check/index.ts';
import { paragraphs, plain } from './markdown.ts';
import { messages } from './wording.ts';

export type Texts = Record<string, string>;

export interface Template {
  /** The skill's name, which is also the kind of draft. */
  kind: string;
  language: Language;
  text: string;
}

/** All that code contributes to a draft. */
export interface Facts extends Pick<NewDraft, 'title' | 'sources' | 'metrics'> {
  /** Markdown for each placeholder. */
  values: Texts;
  /** What was read, whose figures and links prose may repeat. */
  read: string[];
}

export async function readTemplate(
  skills: SkillLibrary,
  task: StepContext,
  kind: string,
  language: Language,
): Promise<Template> {
  const t = messages(task.language);
  const skill = findSkill((await skills.current()).skills, kind);
  if (!skill) throw new Refusal(t.documents.noSkill(kind));
  return { kind, language, text: await readSkillFile(skill, `templates/${language}.md`, t.skills) };
}

/** The placeholders of every template. `gaps` say what could not be read. */
export function commonValues({ person, now }: StepContext, sources: Source[], gaps: string[]): Texts {
  const entries = sources.map(
    ({ title, url }, at) => `${at + 1}. ${plain(title)}${url && url !== title ? ` (${url})` : ''}`,
  );
  return {
    person: plain(person.name),
    date: today(now, person.zone),
    sources: paragraphs(entries.join('\n'), ...gaps.map((gap) => plain(gap))),
  };
}

/** A model's prose follows what code wrote for the same placeholder, and is never evidence. */
export function draftFrom(task: StepContext, template: Template, facts: Facts, prose: Texts = {}): NewDraft {
  const { kind, language, text } = template;
  const { values, sources, metrics } = facts;
  const { missing } = fillPlaceholders(text, values);
  if (missing.length > 0) {
    const { unknownPlaceholders } = messages(task.language).documents;
    throw new Refusal(unknownPlaceholders(`${kind}/templates/${language}.md`, missing, Object.keys(values)));
  }
  const fill = (given: Texts): string => hideSecrets(fillPlaceholders(text, given).text);
  const joined = Object.entries(values).map(([name, value]) => [name, paragraphs(value, prose[name])]);
  const markdown = fill(Object.fromEntries(joined));
  return {
    kind,
    title: titleOf(markdown) ?? facts.title,
    markdown,
    sources: sources.map((source) => ({ ...source, title: hideSecrets(source.title) })),
    metrics,
    quoted: [fill(values), ...facts.read.map((one) => hideSecrets(one))],
    requiredSections: filledHeadings(text).map((title) => fillPlaceholders(title, values).text),
  };
}

/** Leaves out each paragraph or list item that the publish check would refuse, so every figure comes from code. */
export async function vouched(
  task: StepContext,
  { sources, metrics, quoted = [] }: NewDraft,
  prose: Texts,
): Promise<Texts> {
  const evidence = { sources, quoted, metrics: metrics.filter(({ value }) => Number.isFinite(value)) };
  const passes = async (markdown: string): Promise<boolean> => {
    const [problem] = await checkText({ shown: { markdown, evidence }, requiredSections: [], confirmations: [] });
    if (problem) task.log.warn({ kind: problem.kind }, 'left out prose that has no source');
    return !problem;
  };
  const kept = async (text: string): Promise<string> => {
    if (await passes(text)) return text;
    // Half of a code block would swallow the rest of the document.
    if (linesOf(text).some(({ code }) => code)) return '';
    let rest = '';
    for (const piece of text.split(/(?<=\n\n)|(?<=\n)(?=[-*] |\d+\. )/)) if (await passes(piece)) rest += piece;
    return rest.trim();
  };
  const texts: Texts = {};
  for (const [name, text] of Object.entries(prose)) texts[name] = await kept(text);
  return texts;
}
