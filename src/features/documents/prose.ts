import type { AgentRuntime, StepContext } from '../../index.ts';
import { headingKey, linesOf, withoutTitle } from '../../lib/markdown/text.ts';
import type { Language } from '../../lib/text/language.ts';
import { paragraphs } from './markdown.ts';
import type { Texts } from './template.ts';

const OWN_SOURCES = /^(?:sources|references|来源|资料来源|参考资料|参考文献)$/;

export interface Commission {
  agent: string;
  language: Language;
  prompt: string;
  material: Texts;
  /** The heading under which the model is to write each placeholder's text. */
  headings: Texts;
}

/** Prose for each placeholder. Null with no model, or a failing one. */
export async function askForSections(
  agents: AgentRuntime,
  task: StepContext,
  { agent, language, prompt, material, headings }: Commission,
): Promise<Texts | null> {
  const outline = Object.values(headings).map((heading) => `## ${heading}`);
  const answer = await agents.ask(task, agent, {
    prompt: paragraphs(
      prompt,
      `Write in ${language === 'zh' ? 'Chinese' : 'English'}, in Markdown, with no title and no list of sources. Use exactly these headings, as they are written here:`,
      outline.join('\n'),
    ),
    material,
  });
  return answer === null ? null : sectionsIn(answer, headings);
}

/** Text before any known heading goes to the first, and other headings become subheadings: nothing is lost. */
function sectionsIn(answer: string, headings: Texts): Texts {
  const names = new Map(Object.entries(headings).map(([name, heading]) => [headingKey(heading), name]));
  const sections: Texts = {};
  const unwrapped = answer.trim().replace(/^```(?:markdown|md)\n([\s\S]*)\n```$/, '$1');
  const isTitled = !names.has(headingKey(unwrapped.split('\n', 1)[0] ?? ''));
  let current: string | undefined = Object.keys(headings)[0];
  for (const { text, heading } of linesOf(isTitled ? withoutTitle(unwrapped) : unwrapped)) {
    const key = heading ? headingKey(heading.title) : null;
    if (key !== null && (names.has(key) || OWN_SOURCES.test(key))) current = names.get(key);
    else if (current) {
      const line = heading && heading.level < 3 ? `### ${heading.title}` : text;
      sections[current] = `${sections[current] ?? ''}${line}\n`;
    }
  }
  return Object.fromEntries(Object.entries(sections).map(([name, text]) => [name, closed(text.trim())]));
}

function closed(text: string): string {
  const lines = linesOf(`${text}\n`);
  const fence = lines.at(-1)?.code && lines.slice(lines.findLastIndex(({ code }) => !code) + 1)[0];
  return fence ? `${text}\n${/[`~]+/.exec(fence.text)?.[0]}` : text;
}
